local file = require "pl.file"
local folder = require "spec.support.folder"
local json = require "dkjson"
local path = require "pl.path"
local process = require "spec.support.process"

local has_server = process.run({ "sh", "-c", "command -v lua-language-server" }).status == 0
local it_if_possible = has_server and it or pending

describe("the annotations", function()
  it_if_possible("let an editor find a mistake in any callback, and nothing else", function()
    local script = file.read "spec/types/callbacks.lua"
    local settings = {
      ["runtime.version"] = "Lua 5.4",
      ["workspace.library"] = { path.abspath "src/wits/types" },
    }
    local project = folder { ["main.lua"] = script, [".luarc.json"] = json.encode(settings) }
    local output = folder {}
    process.run {
      "lua-language-server",
      "--check=" .. project.path,
      "--check_format=json",
      "--logpath=" .. output.path,
      "--metapath=" .. output.path,
    }

    local expected, found, line = {}, {}, 0
    for text in script:gmatch "[^\n]*" do
      line = line + 1
      expected[line] = text:find '"no"' and "param-type-mismatch" or nil
    end
    local _, warnings = next((json.decode(file.read(output:file "check.json"))))
    for _, warning in ipairs(warnings) do
      line = warning.range.start.line + 1
      found[line] = (found[line] or "") .. warning.code
    end
    assert.same(expected, found)
  end)
end)
