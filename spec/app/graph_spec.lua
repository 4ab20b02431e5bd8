local dkjson = require "dkjson"
local new_folder = require "spec.support.folder"
local process = require "spec.support.process"

local NESTED = [[
local wits = require "wits"
local sense, tree = wits.sense, wits.tree
print("noise from loading")
local cat = wits.machine("cat", { on = { bang = "startled" } })
cat:state("awake", { parallel = true, when = { { sense.after(5, 9), to = "asleep" } } })
cat:state("legs", { parent = "awake" })
cat:state("walk", { parent = "legs", on = { spot = { to = "hunt", guard = function() end } } })
cat:state("hunt", { parent = "legs", tree = tree.sequence {
  tree.condition(sense.near("mouse", 3)), tree.wait(1), tree.action("pounce", function() end) } })
cat:state("voice", { parent = "awake", on = { stroke = {} } })
cat:state("asleep", { on = { wake = { to = { "hunt", "voice" } } } })
cat:state("startled", { interrupt = true, when = { { sense.after(1), to = wits.back } } })
wits.machine("mouse"):state("hide")
return {}
]]

local ODD_NAMES =
  { 'say "hi"', "a -> b", "巡逻", "back\\N\\", "<b>&amp;</b>", "} end {", "`x`;%%" }

local function odd_scene()
  local lines = { ('local m = require("wits").machine(%q)'):format(ODD_NAMES[1]) }
  for position, name in ipairs(ODD_NAMES) do
    local following = ODD_NAMES[position % #ODD_NAMES + 1]
    lines[#lines + 1] = ("m:state(%q, { on = { [%q] = %q } })"):format(name, name, following)
  end
  return table.concat(lines, "\n") .. "\nreturn {}"
end

local function graph(source, ...)
  local folder <close> = new_folder { ["main.lua"] = source }
  return process.wits { "graph", folder.path, ... }
end

local function text_of(item) return item._ldraw_ and item._ldraw_[3].text end

-- What Graphviz would draw: the states' and edges' text, and which frames hold each box.
local function drawn(ran)
  assert.same({ 0, "" }, { ran.status, ran.err })
  local folder <close> = new_folder { ["g.dot"] = ran.out }
  local laid_out = process.run { "dot", "-Tjson", folder:file "g.dot" }
  assert.same({ 0, "" }, { laid_out.status, laid_out.err })
  local layout, edges, depths = dkjson.decode(laid_out.out), {}, {}
  local function name(id) return text_of(layout.objects[id + 1]) or "." end
  for _, edge in ipairs(layout.edges) do
    edges[("%s|%s|%s"):format(name(edge.tail), text_of(edge) or "", name(edge.head))] = true
  end
  for _, frame in ipairs(layout.objects) do
    for _, id in ipairs(frame.nodes or {}) do
      depths[name(id)] = (depths[name(id)] or 0) + 1
    end
  end
  return edges, depths
end

describe("wits graph", function()
  it("draws every kind of edge, nested states and trees", function()
    local edges, depths = drawn(graph(NESTED))
    for _, edge in ipairs {
      ".||awake",
      "awake||legs",
      "awake||voice",
      "legs||walk",
      "awake|when after(5, 9)|asleep",
      "walk|spot [guard]|hunt",
      "voice|stroke|voice",
      "asleep|wake|hunt",
      "asleep|wake|voice",
      "any state|bang|startled",
      "startled|when after(1)|back",
      "hunt||sequence",
      "sequence|1|condition near(mouse, 3)",
      "sequence|3|pounce",
    } do
      assert.is_true(edges[edge], edge)
    end
    assert.same({ 1, 2, 3, 4 }, { depths.asleep, depths.voice, depths.walk, depths.pounce })
  end)

  it("keeps odd names as text for Graphviz", function()
    local edges = drawn(graph(odd_scene()))
    for position, name in ipairs(ODD_NAMES) do
      local edge = ("%s|%s|%s"):format(name, name, ODD_NAMES[position % #ODD_NAMES + 1])
      assert.is_true(edges[edge], edge)
    end
  end)

  it("keeps odd names as text for Mermaid", function()
    local out = graph(odd_scene(), "--format", "mermaid").out
    assert.matches("^flowchart", out)
    for position, name in ipairs(ODD_NAMES) do
      local label = out:match(('m1s%d%%("([^"]*)"%%)\n'):format(position))
      assert.not_matches("[<>&`%%\\{}]", label)
      assert.equal(name, (label:gsub("#(%d+);", string.char)))
    end
  end)

  it("gives Mermaid no name that it would obey, and one loop to a state", function()
    local source = [[
      local m = require("wits").machine("m")
      m:state("direction LR", { on = { again = "direction LR", ping = {}, pong = {} } })
      return {}]]
    local out = graph(source, "--format", "mermaid").out
    assert.matches('m1s1("#100;irection LR")', out, 1, true)
    local loop = '  m1s1 -->|"again<br>ping (stays)<br>pong (stays)"| m1s1\n'
    assert.equal(loop, out:match "  m1s1 %-.*")
  end)

  it("copes with names that are very long or not text", function()
    local source = [[
      local m = require("wits").machine("m")
      m:state(("长"):rep(20000), { on = { ["\0\255\r"] = "b" } }):state("b")
      return {}]]
    assert.is_true(drawn(graph(source))[("长"):rep(199) .. "…|���|b"])
  end)

  it("draws one machine, and suggests its name", function()
    assert.same({ [".||hide"] = true }, (drawn(graph(NESTED, "--machine", "mouse"))))
    local ran = graph(NESTED, "--machine", "mose")
    assert.equal(2, ran.status)
    assert.matches("did you mean 'mouse'", ran.err)
  end)

  it("writes nothing for a scene that is broken or has no machines", function()
    for source, message in pairs { ["return {}"] = "no machines", ["\nx x"] = "main.lua:2:" } do
      local ran = graph(source)
      assert.same({ 1, "" }, { ran.status, ran.out })
      assert.matches(message, ran.err)
    end
  end)
end)
