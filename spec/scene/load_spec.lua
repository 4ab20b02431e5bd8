local failure = require "spec.support.failure"
local folder = require "spec.support.folder"
local support = require "spec.scene.support"
local wits = require "wits"

local function load(main, options)
  local scene = folder { ["main.lua"] = main }
  return wits.load(scene.path, options)
end

describe("wits.load", function()
  local MAIN = [[return {
    params = { speed = 3, name = "a" },
    setup = function(world) world:spawn(world.params) end,
    update = function(world) world.data.updates = (world.data.updates or 0) + 1 end,
    report = function(world) return { updates = world.data.updates } end,
  }]]

  it("takes a folder or one file", function()
    local scene = folder { ["main.lua"] = MAIN, ["other.lua"] = MAIN }
    for _, path in ipairs { scene.path, scene.path .. "/", scene:file "other.lua" } do
      local world = wits.load(path)
      world:step(2)
      assert.equal(3, world:find("a"):get "speed")
      assert.same({ updates = 2 }, world:report())
    end
  end)

  it("applies params, and refuses unknown or mistyped ones", function()
    assert.same({ speed = 5, name = "a" }, load(MAIN, { params = { speed = 5 } }).params)
    assert.matches("'sped'.*'speed'", failure(load, MAIN, { params = { sped = 5 } }))
    assert.matches("'speed' must be a number", failure(load, MAIN, { params = { speed = "5" } }))
  end)

  it("spawns nobody and runs no update with setup = false, even after a reload", function()
    local world = load(MAIN, { setup = false })
    assert(world:reload())
    world:step()
    assert.same({}, world:agents())
    assert.is_nil(world.data.updates)
  end)

  it("puts the caller's world keys over the scene's", function()
    local main = "return { world = { tick = 0.5, seed = 4 } }"
    local own, overridden = load(main), load(main, { tick = 0.25 })
    own:step()
    overridden:step()
    assert.same({ 0.5, 0.25 }, { own:time(), overridden:time() })
    assert.equal(wits.world({ seed = 4 }):random(), overridden:random())
  end)

  it("gives scripts the host's globals", function()
    assert.equal(
      8,
      support.in_callback("return twice(4)", { globals = { twice = function(n) return 2 * n end } })
    )
  end)

  for main, expected in pairs {
    [""] = "^main.lua:1: a scene must return",
    ["\nreturn 5"] = "^main.lua:2: a scene must return",
    ["return {\n  stup = print }"] = "^main.lua:2: .*'stup'.*'setup'",
    ["return {\n  update = 1 }"] = "^main.lua:2: .*must be a function",
    ["return { world = {\n  sed = 1 } }"] = "^main.lua:2: .*'sed'.*'seed'",
    ["return { world = {\n  tick = -1 } }"] = "^main.lua:2: .*tick",
    ["\nreturn {"] = "^main.lua:2: ",
    ["\nrequire 'nowhere'"] = "^main.lua:2: module 'nowhere' not found.*nowhere/init.lua",
    ["local w = require 'wits'\nw.machine 'a'\nw.machine 'a'"] = "^main.lua:3: .*main.lua:2",
    [string.dump(function() end)] = "^main.lua:1: .*bytecode",
    ["\255\254r\0"] = "^main.lua:1: .*UTF%-8",
  } do
    it("explains " .. expected, function() assert.matches(expected, failure(load, main)) end)
  end

  it("names a missing scene, an unknown option and an oversized script", function()
    assert.matches("no/such/main.lua", failure(wits.load, "no/such"), 1, true)
    assert.matches("'parms'.*'params'", failure(load, MAIN, { parms = {} }))
    assert.matches(
      "^main.lua:1: .*limit of 100",
      failure(load, MAIN, { limits = { script = 100 } })
    )
  end)
end)

describe("a scene's require", function()
  it("finds dotted names, init.lua and path folders, and loads each file once", function()
    local shared = folder { ["far.lua"] = "return 'far'" }
    local scene = folder {
      ["main.lua"] = [[return { params = {
        require 'a.b', require 'a', require 'far', require 'a/b' } }]],
      ["a/b.lua"] = "count = (count or 0) + 1 return ... .. count",
      ["a/init.lua"] = "\u{feff}#!/usr/bin/lua\r\nreturn debug.getinfo(1).currentline\r\n",
    }
    local world = wits.load(scene.path, { path = { shared.path } })
    assert.same({ "a.b1", 2, "far", "a.b1" }, world.params)
    assert.equal("far", world:require "far")
  end)

  it("shows a cycle", function()
    local scene =
      folder { ["main.lua"] = "require 'a'", ["a.lua"] = "require 'b'", ["b.lua"] = "require 'a'" }
    assert.equal(
      "b.lua:1: circular require: a.lua -> b.lua -> a.lua",
      failure(wits.load, scene.path)
    )
  end)

  it("does not leave its folders", function()
    local outer = folder { ["secret.lua"] = "return {}" }
    for _, main in ipairs {
      "return require '../secret'",
      ("return require %q"):format(outer:file "secret"),
      "package.path = '../?.lua' return require 'secret'",
      ("package.path = %q return require 'secret'"):format(outer:file "?.lua"),
      "return require 'lfs'",
      "return require 'wits.core'",
    } do
      outer:write("scene/main.lua", main)
      assert.matches("not found", failure(wits.load, outer:file "scene"))
    end
  end)

  it("lets a module that a callback loads define globals", function()
    local _, bob = support.with_brain(
      "m:state('a', { enter = function(self) require 'late' self.n = LATE end })",
      { ["late.lua"] = "LATE = 4" }
    )
    assert.equal(4, bob.n)
  end)

  it("gives the main script's own result, without running it again", function()
    local scene = folder {
      ["main.lua"] = "require('wits').machine('m'):state 'a' return { params = { n = 1 } }",
    }
    assert.equal(1, wits.load(scene.path):require("main").params.n)
  end)

  it("lets a library note io.stdout, and gives it no way to write", function()
    local _, bob = support.with_brain(
      "m:state('a', { enter = function(self) self.got = require 'log' end })",
      { ["log.lua"] = "local out = io.stdout return { next(out), io.open, io.write }" }
    )
    assert.same({}, bob.got)
  end)

  it("loads Penlight's pure modules unchanged", function()
    local root = package.searchpath("pl.class", package.path):match "^(.*)[/\\]pl[/\\]"
    local body = [[
      local class, List, tablex = require "pl.class", require "pl.List", require "pl.tablex"
      require "pl.array2d"
      require("pl.stringx").import()
      local Dog = class()
      function Dog:_init(name) self.name = name end
      return Dog("rex").name, tostring(List { 2, 1 }:sort()), tablex.size { a = 1 }, (" x "):strip()
    ]]
    assert.same({ "rex", "{1,2}", 1, "x" }, { support.in_callback(body, { path = { root } }) })
  end)
end)
