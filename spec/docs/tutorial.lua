-- Does what the tutorial says, with a workbench that has no window.
local Driver = require "spec.support.driver"
local Reader = require "spec.docs.reader"
local log = require "wits.app.cli.log"
local process = require "spec.support.process"

return function(page)
  local folder = page.folder
  local function replace(name, pattern, block)
    local old = assert(folder:read(name):match(pattern), name .. " has nothing like " .. pattern)
    folder:edit(name, old, block.text)
  end
  local function replace_line(word, block)
    replace("yard/guard.lua", "[^\n]*" .. word .. ".-\n", block)
  end

  page:shell(page:take "wits new")
  local driver <close> = Driver.open(folder:file "yard")
  local said = ""
  function log.say(message) said = said .. "wits: " .. message .. "\n" end
  local function guard(question) return driver:lua("world:find('guard'):" .. question) end
  local function await_reload()
    said = ""
    process.wait_until(function()
      driver:frame()
      return said:find "reloaded"
    end, function() return "a reload, in:\n" .. said end)
  end
  driver:step(60)

  assert(
    Reader.quotes(page:take 'guard:state("patrol"', folder:file "yard/guard.lua"),
    "the tutorial misquotes guard.lua"
  )
  replace_line('"green"', page:take "color")
  await_reload()
  Reader.compare(page:take "wits: reloaded", said)

  local search = page:take 'guard:state("search"'
  folder:edit("yard/guard.lua", "return guard", search.text .. "\nreturn guard")
  replace_line("sense%.no", page:take "sense.no")
  await_reload()

  driver:lua "world:find('player'):set { x = 12, y = 2 }"
  driver:step(10)
  driver:lua "world:find('player'):set { x = 1, y = 15 }"
  driver:step(10)
  Reader.compare(page:take "did you mean", said)

  replace_line("wonder", page:take "self:wander()")
  await_reload()
  driver:step(10)
  assert(guard("order()"):find "wander" and guard("state()"):find "search")

  replace("yard/spec/guard_spec.lua", '  it%("gives up on.-\n  end%)\n', page:take "it(")
end
