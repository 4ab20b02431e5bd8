-- libwits-runtime, as a linker and a host in another language see it.
local support = require "spec.love.support"

local FOLDER = support.build .. "/love/wits"
local LIBRARY = FOLDER .. "/libwits-runtime.so"

describe("libwits-runtime", function()
  it("exports only names that start with wits_", function()
    local names = support.run("nm", "--dynamic", "--defined-only", "--format=just-symbols", LIBRARY)
    assert.matches("wits_runtime_request\n", names)
    assert.equal("", (names:gsub("%f[%w_]wits_[%w_]+\n", "")))
  end)

  it("needs nothing but the C library", function()
    for name in support.run("objdump", "-p", LIBRARY):gmatch "NEEDED%s+(%S+)" do
      assert.is_truthy(name:find "^lib[cm]%.so" or name:find "^ld%-linux", name)
    end
  end)

  it("serves a host that has only its headers", function()
    local host = support.folder() .. "/host"
    support.run(
      "cc",
      "-I",
      FOLDER .. "/include",
      "docs/examples/runtime/host.c",
      LIBRARY,
      "-o",
      host
    )
    assert.equal("agent 1 says: Who goes there?\n", support.run("env", "-C", "docs/examples", host))
  end)
end)
