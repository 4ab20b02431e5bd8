-- What the window takes from the desktop: its keyboard layout, its scale and its pointer.
local Screen = require "spec.support.screen"
local new_folder = require "spec.support.folder"
local process = require "spec.support.process"

-- Prints the window's size, then each key by its name for a scene or in a chord, a line up to Tab.
local PROBE = [[
local window <close> = assert(require("wits.gfx.window").open("wits", 400, 300))
print("size", window:size())
repeat
  io.flush()
  local kind, name, down, ctrl, _, in_chord = window:poll()
  if not kind then require("wits.os.system").sleep(0.001) end
  local pressed = kind == "key" and down
  if pressed and not (name:find "^Left " or name:find "Alt" or name == "ModeSwitch") then
    io.write(name == "Tab" and "\n" or (ctrl and "^" .. in_chord or name):lower() .. " ")
  end
until name == "F12"
]]

-- X11's key codes, by what a US keyboard has in each place.
local CODES = { ctrl = 37, shift = 50, altgr = 108, tab = 23, plus = 86 }
for first, row in pairs { [10] = "1234567890-=", [24] = "qwertyuiop[]", [38] = "asdfghjkl;'" } do
  for i = 1, #row do
    CODES[row:sub(i, i)] = first + i - 1
  end
end
CODES["/"], CODES["`"] = 61, 49

-- The layout, the places pressed, and what the window makes of them.
local LAYOUTS = {
  { "us", "ctrl+= ctrl+shift+= ctrl+- ctrl+0 ctrl+plus ctrl+altgr+q", "^= ^= ^- ^0 ^= q" },
  { "ru", "ctrl+q ctrl+r ctrl+w ctrl+= ctrl+- ctrl+1 [", "^q ^r ^w ^= ^- ^1 [" },
  { "fr", "1 0 ctrl+q ctrl+a ctrl+1 ctrl+shift+0 ctrl+6 ctrl+=", "1 0 ^a ^q ^1 ^0 ^- ^=" },
  { "de", "ctrl+shift+0 ctrl+0 ctrl+] ctrl+/ ctrl+y altgr+q", "^= ^0 ^= ^- ^z q" },
  { "us(dvorak)", "ctrl+q ctrl+o ctrl+] ctrl+'", "^' ^r ^= ^-" },
  { "gr", "ctrl+q ctrl+w", "^q ^w" },
  { "il", "ctrl+q ctrl+w ctrl+t", "^q ^w ^t" },
  { "hu", "ctrl+` ctrl+shift+7", "^0 ^=" },
  { "cz", "1 ctrl+2 ctrl+shift+1 ctrl+-", "1 ^2 ^1 ^=" },
}

describe("on a desktop, the window", function()
  local screen, folder, program

  lazy_setup(function() screen = Screen.start() end)
  lazy_teardown(function() screen:stop() end)
  before_each(function() folder = new_folder { ["probe_spec.lua"] = PROBE } end)

  after_each(function()
    program:stop()
    folder:remove()
  end)

  local function start(words)
    if program then program:stop() end
    words.DISPLAY, words.WITS_SCALE = screen.display, words.WITS_SCALE or ""
    program = process.start_wits(words, folder.path)
  end

  local function size_with(scale)
    start { WITS_SCALE = scale, "test", "probe_spec.lua" }
    return program:await("out", "size\t(.-)\n")
  end

  local function press(places)
    local words = { "xdotool", "key", "--delay", 0 }
    for chord in (places .. " tab"):gmatch("%S+") do
      table.insert(words, (chord:gsub("[^+]+", CODES)))
    end
    screen:run(table.unpack(words))
    return program:await("out", "(.-) ?\n")
  end

  it("names keys by their place, and chords by their character, as the layout changes", function()
    size_with("1")
    screen:focus(program)
    for _, case in ipairs(LAYOUTS) do
      local layout, places, names = table.unpack(case)
      screen:run("setxkbmap", layout)
      assert.equal("w a s d " .. names, press("w a s d " .. places), layout)
    end
  end)

  it("has the scale of Xft.dpi, unless WITS_SCALE is set", function()
    folder:write("resources", "Xft.dpi: 144\n")
    screen:run("xrdb", "-nocpp", folder:file("resources"))
    finally(function() screen:run("xrdb", "-nocpp", "-remove") end)
    assert.equal("600\t450\t1.5", size_with(""))
    assert.equal("800\t600\t2.0", size_with("2"))
  end)

  local function point_at_scene(draw)
    local scene = [[
      return {
        world = { bounds = { 0, 0, 20, 10 } },
        update = function(world)
          world.data.score = 0
          if world:pointer() then print(("%%.1f %%.1f"):format(world:pointer())) end
        end,
        draw = function(world, g) %s end,
      }]]
    folder:write("main.lua", scene:format(draw))
    screen:run("xdotool", "mousemove", 640 + 124, 387)
    start { WITS_SCALE = "1", "run", "." }
    return program:await("out", "(.-)\n")
  end

  it("gives the pointer in metres from the first tick, and as it moves under the mouse", function()
    assert.equal("12.0 5.0", point_at_scene("g:hud(world.data.score + 1)"))
    screen:run("xdotool", "search", "--name", "wits", "windowmove", 62, 0)
    program:await("out", "11.0 5.0")
    assert.not_matches("main.lua", program:read("err"))
  end)

  it(
    "gives the first tick's pointer through the scene's own camera",
    function() assert.equal("11.0 5.0", point_at_scene("g:camera({ x = 10, y = 5 }, 2)")) end
  )
end)
