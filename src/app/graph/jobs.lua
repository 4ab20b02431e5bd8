-- What a worker can find out about a scene.
local Session = require "wits.app.session"

local scene = {}

---After `setup`, which may make machines or edit them.
---@param settings wits.SceneSettings
---@return wits.Outline[]
function scene.outlines(settings)
  local session <close> = Session.open(settings)
  return (session.connection:request "outlines")
end

return scene
