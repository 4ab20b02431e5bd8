local Desk = require "spec.support.desk"
local open_yard = require "spec.workbench.yard"

local folder, desk

before_each(function()
  folder, desk = open_yard()
end)
after_each(function() desk:close() end)

describe("the console", function()
  it("takes expressions and statements, and keeps its variables", function()
    assert.equal("there is no self: select an agent", desk:lua("self"))
    desk:select("rex")
    desk:lua("spare = self.bones + 1")
    assert.equal(
      "4, { size = {…}, x = 1, y = 2 }, cat #1",
      desk:lua("spare, self.kennel, world:find 'cat'")
    )
  end)

  it("survives errors, and is contained like a script", function()
    assert.matches("near <eof>", desk:lua("x ="))
    assert.matches("scripts cannot use files", desk:lua("io.open('x')"))
    assert.matches("cannot step its own world", desk:lua("world:step()"))
    assert.matches("error", desk:lua("error(setmetatable({}, { __tostring = error }))"))
    assert.same({ "2", false }, { desk:lua("1 + 1"), desk.viewer.fault ~= nil })
  end)

  it(
    "does not round a number to look like another",
    function() assert.equal("0.9999999, 1234567.5", desk:lua("1 - 1e-7, 1234567.5")) end
  )

  it("runs a line before a key that follows it at once", function()
    desk:key("ctrl+l")
    desk:send({ "text", "world:ticks()" }, { "key", "Return", true }, { "key", "F6", true })
    assert.same({ "0", 1 }, { desk:last_line().text, desk.session.status.ticks })
  end)

  it("stops an endless loop", function()
    desk:close()
    desk = Desk.open(folder.path, { limits = { seconds = 0.1 } })
    assert.matches("ran too long", desk:lua("while true do end"))
  end)

  it("runs the pasted lines that follow a comment", function()
    desk:key("ctrl+l")
    desk:send { "text", "a = 1 -- one\r\nb = a + 41\n" }
    desk:expect("a = 1 -- one↵b = a + 41 ")
    desk:key("return")
    desk:enter("b")
    assert.equal("42", desk:last_line().text)
  end)

  it("edits its line, pastes, and recalls earlier ones", function()
    desk:key("ctrl+l")
    desk:send { "text", "'猫狗x'" }
    for _, key in ipairs { "left", "backspace", "left", "delete", "ctrl+v", "return" } do
      desk:key(key)
    end
    desk:expect('"猫pasted"')
    desk:enter("40")
    desk:key("up")
    desk:enter(" + 2")
    desk:expect("42")
  end)

  it("keeps keys from the scene until Escape", function()
    desk:key("ctrl+l")
    desk:send({ "key", "A", true }, { "key", "Escape", true }, { "key", "B", true })
    desk:step(1)
    assert.equal("false, true", desk:lua("world:key_down('a'), world:key_down('b')"))
  end)

  it("breaks long lines between words, and inside one only if it must", function()
    local fold = require("wits.app.workbench.text").fold
    assert.same({ "over the ", "limit" }, fold("over the limit", 8, 9))
    assert.same({ "a ", "bcdefg", "hi 猫", "猫猫" }, fold("a bcdefghi 猫\n猫猫", 6, 9))
  end)

  it("logs prints, reloads and faults", function()
    desk:key("ctrl+l")
    desk:lua("print()")
    assert.same({ "print", "" }, { desk:last_line().kind, desk:last_line().text })
    folder:edit("dog.lua", "self:seek(cat)", "self:seek(kat)")
    desk:await("^reloaded")
    desk:lua("world:find('rex'):switch('chase')")
    assert.equal("fault", desk:last_line().kind)
    assert.matches("dog.lua:13: unknown global 'kat'", desk:last_line().text)
  end)
end)
