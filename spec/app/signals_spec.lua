local in_arena = require "spec.support.in_arena"
local new_folder = require "spec.support.folder"
local process = require "spec.support.process"

describe("a first signal, with no limit on time,", function()
  local function start(folder, scene, ...)
    local path = folder:write("main.lua", scene)
    local running =
      in_arena(process.start_wits, { "run", path, "--headless", "--limit=seconds=inf", ... })
    running:await("out", "spinning")
    return running
  end

  it("ends an endless load", function()
    local folder <close> = new_folder()
    local running <close> = start(folder, "print 'spinning' while true do end")
    local ran = running:stop "TERM"
    assert.equal(143, ran.status)
    assert.matches("interrupted", ran.err)
  end)

  it("ends a tick that is stuck in C, and leaves a whole recording", function()
    local folder <close> = new_folder()
    local scene =
      "return { update = function(w) if w:ticks() == 99 then print 'spinning' %s end end }"
    local recording = folder:file "run.wits"
    local running <close> =
      start(folder, scene:format(require "spec.support.stuck"), "--record", recording)
    assert.equal(143, running:stop("TERM").status)
    local replayed = process.wits { "replay", recording, "--headless" }
    assert.same({ 0, "" }, { replayed.status, replayed.err })
  end)
end)
