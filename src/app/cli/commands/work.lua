local Worker = require "wits.app.worker"
local status = require "wits.app.status"

---@type wits.Command
return {
  execute = function()
    Worker.serve()
    return status.FINE
  end,
}
