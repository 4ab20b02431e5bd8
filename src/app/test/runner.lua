-- One run of `wits test`.
local busted = require "wits.app.test.busted"
local log = require "wits.app.cli.log"
local status = require "wits.app.cli.status"

---@class wits.TestOptions
---@field words string[] busted's own
---@field output string the name of its output format
---@field transitions? boolean
---@field min? number percent
---@field watch? boolean

---@param options wits.TestOptions
---@return integer status
return function(options)
  local tally = options.transitions and require("wits.app.test.coverage").start()
  local passed = busted.run(options.words)
  if tally then
    local for_people = options.output:find "Terminal$" -- JUnit or TAP must have stdout to itself
    local percent = require "wits.app.test.gaps"(for_people and io.stdout or io.stderr, tally)
    if (percent or 0) < (options.min or 0) then
      log.say(("the specs cover less than --min %g"):format(options.min))
      passed = false
    end
  end
  return passed and status.FINE or status.FAULT
end
