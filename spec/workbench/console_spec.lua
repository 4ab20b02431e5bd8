local Driver = require "spec.support.driver"
local open_sample = require "spec.workbench.sample_scene"

local folder, driver

before_each(function()
  folder, driver = open_sample()
end)
after_each(function() driver:close() end)

describe("the console", function()
  it("takes expressions and statements, and keeps its variables", function()
    assert.equal("there is no self: select an agent", driver:lua("self"))
    driver:select("rex")
    driver:lua("spare = self.bones + 1")
    assert.equal(
      "4, { size = {…}, x = 1, y = 2 }, cat #1",
      driver:lua("spare, self.kennel, world:find 'cat'")
    )
  end)

  it("survives errors, and is contained like a script", function()
    assert.matches("near <eof>", driver:lua("x ="))
    assert.matches("scripts cannot use files", driver:lua("io.open('x')"))
    assert.matches("cannot step its own world", driver:lua("world:step()"))
    assert.matches("error", driver:lua("error(setmetatable({}, { __tostring = error }))"))
    assert.same({ "2", false }, { driver:lua("1 + 1"), driver.workbench.fault ~= nil })
  end)

  it(
    "does not round a number to look like another",
    function() assert.equal("0.9999999, 1234567.5", driver:lua("1 - 1e-7, 1234567.5")) end
  )

  it("runs a line before a key that follows it at once", function()
    driver:key("ctrl+l")
    driver:send({ "text", "world:ticks()" }, { "key", "Return", true }, { "key", "F6", true })
    assert.same({ "0", 1 }, { driver:last_line().text, driver.session.connection.status.ticks })
  end)

  it("stops an endless loop", function()
    driver:close()
    driver = Driver.open(folder.path, { limits = { seconds = 0.1 } })
    assert.matches("ran too long", driver:lua("while true do end"))
  end)

  it("runs the pasted lines that follow a comment", function()
    driver:key("ctrl+l")
    driver:send { "text", "a = 1 -- one\r\nb = a + 41\n" }
    driver:expect("a = 1 -- one↵b = a + 41 ")
    driver:key("return")
    driver:enter("b")
    assert.equal("42", driver:last_line().text)
  end)

  it("edits its line, pastes, and recalls earlier ones", function()
    driver:key("ctrl+l")
    driver:send { "text", "'猫狗x'" }
    for _, key in ipairs { "left", "backspace", "left", "delete", "ctrl+v", "return" } do
      driver:key(key)
    end
    driver:expect('"猫pasted"')
    driver:enter("40")
    driver:key("up")
    driver:enter(" + 2")
    driver:expect("42")
  end)

  it("keeps keys from the scene until Escape", function()
    driver:key("ctrl+l")
    driver:send({ "key", "A", true }, { "key", "Escape", true }, { "key", "B", true })
    driver:step(1)
    assert.equal("false, true", driver:lua("world:key_down('a'), world:key_down('b')"))
  end)

  it("breaks long lines between words, and inside one only if it must", function()
    local fold = require("wits.app.workbench.text").fold
    assert.same({ "over the ", "limit" }, fold("over the limit", 8, 9))
    assert.same({ "a ", "bcdefg", "hi 猫", "猫猫" }, fold("a bcdefghi 猫\n猫猫", 6, 9))
  end)

  it("logs prints, reloads and faults", function()
    driver:key("ctrl+l")
    driver:lua("print()")
    assert.same({ "print", "" }, { driver:last_line().kind, driver:last_line().text })
    folder:edit("dog.lua", "self:seek(cat)", "self:seek(kat)")
    driver:await("^reloaded")
    driver:lua("world:find('rex'):switch('chase')")
    assert.equal("fault", driver:last_line().kind)
    assert.matches("dog.lua:13: unknown global 'kat'", driver:last_line().text)
  end)
end)
