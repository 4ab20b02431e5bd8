-- A save that is cut or altered is refused with its cause, or else loads as some other world.
local folder = require "spec.support.folder"
local saves = require "spec.support.saves"
local trials = require "spec.support.trials"
local wits = require "wits"

local BUSY = "spec/save/busy"
local TRIALS = trials(20)

local function refusal(save, scene)
  local loaded, reason = pcall(wits.load, scene or BUSY, { saved = save })
  assert.is_false(loaded)
  return reason
end

describe("a damaged save", function()
  local save
  setup(function()
    local world = wits.load(BUSY, { params = { agents = 4 } })
    world:step(150)
    save = assert(world:save())
  end)

  it("is refused before any script runs", function()
    local scene = folder { ["main.lua"] = "error 'this ran'" }
    assert.matches("cut", refusal(save:sub(1, -20), scene.path))
    assert.matches("damaged", refusal(save:sub(1, 99) .. "?!" .. save:sub(102), scene.path))
    assert.matches("not a wits save", refusal("return {}", scene.path))
  end)

  it("cannot claim more memory than its size warrants", function()
    local sections = saves.sections(save)
    for _, section in ipairs(sections) do
      -- One object, a table with 2^28 items.
      if section.name == "lua objects" then section.body = "\1\0\0\128\128\128\128\1\0" end
    end
    assert.matches("a table with too many fields", refusal(saves.join(sections, save)))
  end)

  it("does no harm when its values are altered and its checksum is mended", function()
    local dice, refused = wits.world(), 0
    for _ = 1, TRIALS do
      local sections = saves.sections(save)
      local section = sections[#sections - dice:random(0, 4)]
      assert.is_truthy(section.name:find "^lua " or section.name:find "key orders$")
      local at = dice:random(#section.body)
      local bytes = { dice:random(0, 9), dice:random(0, 255), section.body:byte(at) ~ 2 }
      local byte = bytes[dice:random(#bytes)]
      section.body = section.body:sub(1, at - 1) .. string.char(byte) .. section.body:sub(at + 1)
      local options = { saved = saves.join(sections, save), on_fault = function() end }
      local loaded, result = pcall(wits.load, BUSY, options)
      if loaded then
        result:step(5)
        result:hash()
        result:save()
      else
        refused = refused + 1
        assert.not_matches("attempt to", result)
        assert.not_matches("bad argument", result)
      end
    end
    assert.is_true(refused > 0 and refused < TRIALS)
  end)
end)
