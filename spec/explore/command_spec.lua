local dkjson = require "dkjson"
local file = require "pl.file"
local folder = require "spec.support.folder"
local process = require "spec.support.process"

local VAULT = file.read("docs/exploring.md"):match "```lua\n(%-%- vault.lua.-)```"

local function explore(project, scene, ...)
  local result = process.wits({ "explore", scene, "--json", ... }, project.path)
  return assert(dkjson.decode(result.out), result.err), result.status
end

describe("wits explore", function()
  it("writes a short recording of a fault, and a spec that passes once it is mended", function()
    local project = folder { ["vault.lua"] = VAULT }
    local found, status = explore(project, "vault.lua", "--ticks", 50000, "--jobs", 1)
    assert.equal(1, status)
    assert.same({ "down", "e", "left", "right", "up" }, found.keys)
    assert.same({ "player" }, found.players)
    assert.matches("^\137PNG", project:read(found.picture))
    assert.equal(1, #found.faults)
    local fault = found.faults[1]
    assert.equal("the alarms never number below zero", fault.name)
    assert.is_true(fault.presses <= 4 and fault.ticks < 200)

    local replay = process.wits({ "replay", fault.recording, "--headless" }, project.path)
    assert.matches(fault.message, replay.err, 1, true)
    assert.matches(fault.message, process.wits({ "test", fault.spec }, project.path).out, 1, true)
    project:edit("vault.lua", "world.data.alarms - 1", "0")
    assert.equal(0, process.wits({ "test", fault.spec }, project.path).status)
  end)
end)
