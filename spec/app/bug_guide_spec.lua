-- The guide's bug, spec and fix still fit the crowd game. Its seeds change with the balance.
local dir = require "pl.dir"
local file = require "pl.file"
local new_folder = require "spec.support.folder"
local process = require "spec.support.process"

it("the guide's spec fails with its bug, and passes with its fix", function()
  local guide = file.read "docs/finding-a-bug.md"
  local spec, fix = guide:match "```lua\n(.-)```.-```lua\n(.-)\n```"
  local folder <close> = new_folder { ["buggy/turning_spec.lua"] = spec }
  for _, path in ipairs(dir.getfiles "scripts/crowd") do
    folder:write("buggy/" .. path:match "[^/]*$", file.read(path))
  end
  local function run(...) return process.run { "env", "-C", folder.path, ... } end

  assert.equal(0, run("sh", "-c", guide:match "\nsed [^\n]*").status)
  local failed = run(os.getenv "WITS", "test", "buggy")
  assert.matches(guide:match "\nbrain.lua:%d+: ([^\n]*)", failed.out, 1, true)

  folder:edit("buggy/brain.lua", fix:gsub(", self.pursuer end", " end"), fix)
  assert.equal(file.read "scripts/crowd/brain.lua", folder:read "buggy/brain.lua")
  assert.equal(0, run(os.getenv "WITS", "test", "buggy").status)
end)
