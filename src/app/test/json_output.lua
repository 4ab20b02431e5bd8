-- busted's `json` output. Its own prints nothing at all, and fails the run, if a result holds what
-- JSON cannot, as that of every `pending "..."` does.
local dkjson = require "dkjson"
local unicode = require "wits.app.cli.unicode"

local function as_text(_, value) return dkjson.quotestring(tostring(value)) end

return function()
  local handler = require "busted.outputHandlers.base"()
  require("busted").subscribe({ "suite", "end" }, function()
    local results = { duration = handler.getDuration() }
    for _, kind in ipairs { "successes", "failures", "errors", "pendings" } do
      results[kind] = handler[kind]
    end
    print(unicode.mend(dkjson.encode(results, { exception = as_text }) --[[@as string]]))
    return nil, true
  end)
  return handler
end
