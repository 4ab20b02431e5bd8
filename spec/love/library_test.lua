-- libwits-runtime, as a linker and a host in another language see it.
local support = require "spec.love.support"

local FOLDER = support.build .. "/love/wits"
local LIBRARY = FOLDER .. "/libwits-runtime.so"

-- A host whose reply is the request's own arguments.
local ECHO = [[
#include <stdio.h>
#include "wits/runtime.h"

static bool echo(wits_host *host) {
    host->reply = host->arguments;
    return true;
}

int main(void) {
    wits_runtime *runtime = wits_runtime_open(&(wits_host){.answer = echo});
    wits_item items[] = {{WITS_ITEM_STRING, .size = 8, .text = "echo.lua"},
                         {WITS_ITEM_TABLE, .size = 1},
                         {WITS_ITEM_STRING, .size = 7, .text = "globals"},
                         {WITS_ITEM_TABLE, .size = 1},
                         {WITS_ITEM_STRING, .size = 4, .text = "echo"},
                         {WITS_ITEM_HOST_FUNCTION, .handle = 1}};
    wits_message reply;
    if (wits_runtime_request(runtime, "load", &(wits_message){items, 6}, &reply) != WITS_OK)
        printf("%.*s", (int)reply.items[0].size, reply.items[0].text);
    return wits_runtime_close(runtime);
}
]]

local function build_host(source)
  local host = support.folder() .. "/host"
  support.run("cc", "-I", FOLDER .. "/include", source, LIBRARY, "-o", host)
  return host
end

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
    local host = build_host "docs/examples/runtime/host.c"
    assert.equal("agent 1 says: Who goes there?\n", support.run("env", "-C", "docs/examples", host))
  end)

  it("keeps a message's strings while it reads them back", function()
    local folder = support.folder {
      ["echo.c"] = ECHO,
      ["echo.lua"] = [[return { setup = function()
        for size = 100000, 100100 do
          local _, a, b, c = echo(("a"):rep(size), ("b"):rep(size), ("c"):rep(size))
          assert(not (a:find "[^a]" or b:find "[^b]" or c:find "[^c]"), "a string was freed")
        end
      end }]],
    }
    local host = build_host(folder .. "/echo.c")
    assert.equal("", support.run("env", "-C", folder, "MALLOC_PERTURB_=1", host))
  end)
end)
