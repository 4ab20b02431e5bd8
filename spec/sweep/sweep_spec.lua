local csv = require "wits.app.sweep.csv"
local file = require "pl.file"
local new_folder = require "spec.support.folder"
local process = require "spec.support.process"
local wits = require "wits"

local DICE = [[
return {
  params = { sides = 6, label = "plain", loaded = false, gate = { 0, 0 }, endless = false },
  setup = function(world)
    print("noise")
    world.data.roll = world:random(world.params.sides)
  end,
  update = function(world)
    if world.params.loaded and world.data.roll > 3 then error("caught cheating") end
    if not world.params.endless then world:finish() end
  end,
  report = function(world)
    local roll = world.data.roll
    return { roll = roll, even = roll % 2 == 0, label = world.params.label, six = roll == 6 or nil }
  end,
}
]]

local folder

before_each(function() folder = new_folder { ["it's 骰子/main.lua"] = DICE } end)

after_each(function() folder:remove() end)

local function scene() return folder:file "it's 骰子" end
local function start(...) return process.start_wits { "sweep", scene(), ... } end

-- One worker is quicker to start. A later --jobs overrides it.
local function sweep(...) return start("--jobs=1", ...):finish() end

local function rows_of(text)
  local rows, header = {}, nil
  for cells in csv.records(text) do
    local row = header and {}
    for position, column in ipairs(header or {}) do
      row[column] = cells[position]
    end
    rows[#rows + 1], header = row, header or cells
  end
  return rows
end

local function column_of(text, column)
  local cells = {}
  for position, row in ipairs(rows_of(text)) do
    cells[position] = row[column]
  end
  return cells
end

describe("wits sweep", function()
  it("gives a row for every seed and combination, as wits.load would", function()
    folder:edit("it's 骰子/main.lua", 'print("noise")', "")
    local ran = sweep("--seeds", "4..5", "--set", "sides=2,20", "--set", "label=a,b", "--csv", "-")
    assert.matches(
      "^seed,sides,label,even,report.label,roll,hash,fault,reproduce,fingerprint,extra\n4,2,a,",
      ran.out
    )
    assert.same({ "a", "a", "b", "b", "a", "a", "b", "b" }, column_of(ran.out, "label"))
    for _, row in ipairs(rows_of(ran.out)) do
      local params = { sides = tonumber(row.sides), label = row.label }
      local world = wits.load(scene(), { seed = tonumber(row.seed), params = params })
      world:step()
      assert.same({ world:hash(), tostring(world.data.roll) }, { row.hash, row.roll })
    end
  end)

  it("gives the same rows and summary for any --jobs", function()
    local one = sweep("--seeds", "1..12", "--csv", "-", "--jobs", 1)
    assert.same(one, sweep("--seeds", "1..12", "--csv", "-", "--jobs", 5))
    local sum, evens = 0, 0
    for _, roll in ipairs(column_of(one.out, "roll")) do
      sum, evens = sum + roll, evens + (roll + 1) % 2
    end
    assert.matches(("\nroll +12 +%.4g +%%S+ to %%S+ .*█"):format(sum / 12), one.err)
    assert.matches(("\neven +true +%d/12 "):format(evens), one.err)
    assert.not_matches("[\27\r]", one.err)
  end)

  it("spells out ranges, tables and text with commas", function()
    local function values(set)
      return column_of(sweep("--seeds", 1, "--set", set, "--csv", "-").out, set:match "%a+")
    end
    assert.same({ "-0.1", "0", "0.1", "0.2", "7" }, values "sides=-0.1..0.2:0.1,7")
    assert.same({ "[1,2]", '{"a":[3,4]}' }, values 'gate=[1,2],{"a":[3,4]}')
    assert.same({ "a,b", "1..2", 'x"\ny' }, values 'label=a\\,b,1..2,x"\ny')
  end)

  it("keeps text from becoming a formula", function()
    local ran = sweep("--seeds", -1, "--set", "label==1+1,+1,-1,@a, =b", "--csv", "-")
    local out = ran.out
    assert.not_matches("'", ran.err)
    assert.same({ "'=1+1", "'+1", "'-1", "'@a", "' =b" }, column_of(out, "report.label"))
    assert.equal("-1", rows_of(out)[1].seed)
  end)

  it("goes on after a fault, and gives a command that repeats it", function()
    local ran =
      sweep("--seeds", "1..6", "--set", "loaded=true", "--set", "label=$(x) 'y'", "--csv", "-")
    assert.equal(1, ran.status)
    local faulted, fine
    for _, row in ipairs(rows_of(ran.out)) do
      faulted, fine = row.fault ~= "" and row or faulted, row.hash ~= "" and row or fine
    end
    assert.is_table(fine)
    assert.matches("^main.lua:8: caught cheating", faulted.fault)
    local again = process.run { "sh", "-c", (faulted.reproduce:gsub("^wits", '"$WITS"')) }
    assert.matches(faulted.fault, again.err, 1, true)
  end)

  it("tries the runs that faulted again at --resume", function()
    local words = { "--seeds", "1..6", "--set", "loaded=true", "--csv", folder:file "out.csv" }
    assert.equal(1, sweep(table.unpack(words)).status)
    local whole = folder:read "out.csv"
    folder:write("out.csv", (whole:gsub("caught cheating", "killed")))
    assert.equal(1, sweep("--resume", table.unpack(words)).status)
    assert.equal(whole, folder:read "out.csv")
  end)

  it("loses only one run when a worker is killed", function()
    local grid = { "--seeds=1", "--set=endless=false,true", "--set=sides=2,3", "--seconds=1e9" }
    local running <close> = start("--jobs=1", "--csv", folder:file "out.csv", table.unpack(grid))
    local function rows() return rows_of(file.read(folder:file "out.csv") or "") end
    local children = ("/proc/%d/task/%d/children"):format(running.id, running.id)
    local killed
    for count = 2, 3 do
      killed = process.wait_until(function()
        local worker = #rows() == count and file.read(children):match "(%d+) $"
        return worker ~= killed and worker
      end, function() return "a worker on row " .. count + 1 end)
      os.execute("kill -KILL " .. killed)
    end
    assert.equal(1, running:finish().status)
    assert.matches("ended early", rows()[4].fault)
  end)

  it("refuses bad arguments before it runs or writes anything", function()
    for message, words in pairs {
      ["did you mean 'sides'"] = { "--set", "side=1,2" },
      ["sides takes a number, not 'x'"] = { "--set", "sides=1,x" },
      ["loaded takes true or false"] = { "--set", "loaded=1" },
      ["gate takes a table"] = { "--set", "gate=[1],2" },
      ["given twice"] = { "--set", "sides=1", "--set", "sides=2" },
      ["9..1 is reversed"] = { "--seeds", "9..1" },
      ["3..2 is reversed"] = { "--set", "sides=3..2" },
      ["is not a range"] = { "--set", "sides=0...5" },
      ["has 2 twice"] = { "--seeds", "1..3,2" },
      ["whole numbers"] = { "--seeds", "1.5" },
      ["at most 1000000 runs"] = { "--seeds", "1..99999999999" },
      ["can have at most"] = { "--seeds", "1..2000", "--set", "sides=1..2000" },
      ["I from 1 to N"] = { "--shard", "0/2" },
    } do
      local ran = sweep("--csv", folder:file "out.csv", table.unpack(words))
      assert.equal(2, ran.status, message)
      assert.matches(message, ran.err, 1, true)
    end
    assert.is_nil(file.read(folder:file "out.csv"))
  end)

  it("faults a run whose report has two keys for one column", function()
    folder:edit("it's 骰子/main.lua", "roll = roll,", 'a = { b = 1 }, ["a.b"] = 2,')
    assert.matches("two keys .* 'a.b'", rows_of(sweep("--seeds", 1, "--csv", "-").out)[1].fault)
  end)

  it("says when its summary cannot be written", function()
    local ran = process.run { "sh", "-c", '"$WITS" sweep "$0" --seeds 1 >/dev/full', scene() }
    assert.equal(1, ran.status)
    assert.matches("cannot write the summary", ran.err)
  end)

  it("keeps the file that it replaces", function()
    folder:write("out.csv", "notes")
    assert.equal(0, sweep("--seeds", 1, "--csv", folder:file "out.csv").status)
    assert.matches("^seed,", folder:read "out.csv")
    assert.equal("notes", folder:read "out.csv~")
  end)

  it("resumes a file that a spreadsheet has saved again", function()
    local path = folder:file "out.csv"
    local words = { "--seeds", "1..6", "--set", "loaded=false", "--csv", path, "--resume" }
    folder:edit("it's 骰子/main.lua", "roll = roll,", "roll = roll, third = roll + 1 / 3,")
    sweep(table.unpack(words))
    local whole = folder:read "out.csv"
    local saved = whole:gsub("%.3333+%d", ".333333"):gsub("true", "TRUE"):gsub("false", "FALSE")
    saved = saved:gsub("\n1,", "\n1.0,"):gsub("(\n2,[^\n]*,)%x+,,", "%11.23457E+15,,")
    folder:write("out.csv", "\u{FEFF}" .. saved:gsub("\n", ",,\r\n") .. ",,,\r\n")
    assert.equal(0, sweep(table.unpack(words)).status)
    assert.equal(whole:gsub("%.3+%d", ""), (folder:read("out.csv"):gsub("%.3+%d", "")))

    for cause, text in pairs { commas = whole:gsub(",", ";"), UTF = whole:gsub("plain", "\xE9") } do
      folder:write("out.csv", text)
      assert.matches("out.csv:%d: cannot resume: .*" .. cause, sweep(table.unpack(words)).err)
      assert.equal(text, folder:read "out.csv")
    end
  end)

  it("keeps what is done at Ctrl-C", function()
    local path = folder:file "out.csv"
    local running <close> =
      start("--seeds", "1..2", "--set", "endless=false,true", "--seconds", "1e9", "--csv", path)
    process.wait_until(
      function() return #rows_of(file.read(path) or "") >= 2 end,
      function() return "rows" end
    )
    local ran = running:stop "INT"
    assert.equal(130, ran.status)
    assert.matches("2 runs left; add %-%-resume", ran.err)
    assert.same({ "1", "2" }, column_of(file.read(path), "seed"))
  end)

  describe("--resume #posix", function()
    local whole

    local function resume(...) return sweep("--csv", folder:file "out.csv", "--resume", ...) end

    before_each(function()
      whole = resume("--seeds", "1..6", "--set", 'label=a"\nb')
      whole.csv = folder:read "out.csv"
    end)

    it("does only the missing runs, after a row that was cut short", function()
      local marked = whole.csv:gsub('(\n2,.-b",)%a+', "%1kept", 1)
      folder:write("out.csv", "\u{FEFF}" .. marked:match '^(.-\n4,"a""\n)')
      assert.equal(0, resume("--seeds", "1..6", "--set", 'label=a"\nb').status)
      assert.matches("kept", marked)
      assert.equal(marked, folder:read "out.csv")
    end)

    it("prefers a finished run to a fault, in whichever order the files were joined", function()
      local faulted = 'seed,label,hash,fault,reproduce,fingerprint\n1,"a""\nb",,killed,wits run,'
        .. rows_of(whole.csv)[1].fingerprint
        .. "\n"
      folder:write("out.csv", faulted .. whole.csv .. "\u{FEFF}" .. faulted)
      assert.equal(0, resume("--seeds", "1..6", "--set", 'label=a"\nb').status)
      assert.equal(whole.csv, folder:read "out.csv")
    end)

    it("refuses the rows of another sweep, and leaves them alone", function()
      assert.matches(
        "out.csv:%d+: cannot resume",
        resume("--seeds", "1..3", "--set", 'label=a"\nb').err
      )
      assert.equal(2, resume("--seeds", "1..9").status)
      folder:edit("it's 骰子/main.lua", "world:random(", "1 + world:random(")
      assert.matches("other scripts", resume("--seeds", "1..9", "--set", 'label=a"\nb').err)
      assert.equal(whole.csv, folder:read "out.csv")
      folder:write("out.csv", "notes")
      assert.matches("not a sweep's CSV", resume().err)
    end)
  end)

  it("has shards under GNU parallel that together are the whole", function()
    local options = { "--seeds", "1..5", "--set", "sides=2,6" }
    local whole = sweep("--csv", folder:file "whole.csv", table.unpack(options))
    local command = { "parallel", "--will-cite", "-q", os.getenv "WITS", "sweep", scene() }
    table.move(options, 1, #options, #command + 1, command)
    table.move({ "--shard", "{}/3", "--csv", "-", ":::", 1, 2, 3 }, 1, 8, #command + 1, command)
    command.PARALLEL_HOME = folder.path
    local shards = process.run(command)
    assert.equal(0, shards.status, shards.err)
    assert.equal(10 + 3, select(2, shards.out:gsub("\n", "")))
    folder:write("all.csv", shards.out)
    assert.same(whole, sweep("--csv", folder:file "all.csv", "--resume", table.unpack(options)))
    assert.equal(folder:read "whole.csv", folder:read "all.csv")
  end)

  it("shows progress on a terminal, and colour unless NO_COLOR is set", function()
    local function shown(no_color)
      local line = '"$WITS" sweep "$SCENE" --seeds 1..2'
      return process.on_terminal(line, { SCENE = scene(), NO_COLOR = no_color })
    end
    assert.matches("\r\27%[32m.* [012]/2", shown "")
    local plain = shown "1"
    assert.matches("░ [01]/2", plain)
    assert.not_matches("\27", plain)
  end)
end)

it("a sweep's CSV reads the same with any line ending", function()
  for _, ending in ipairs { "\n", "\r\n", "\r" } do
    assert.same({ "1", "2" }, column_of(('a,b|1,"x"|2,y|3,cut'):gsub("|", ending), "a"))
  end
end)
