-- docs/command-line.md and docs/window.md list what the executable really takes.
local agree = require "spec.docs.agree"
local dir = require "pl.dir"
local file = require "pl.file"
local markdown = require "spec.docs.markdown"
local process = require "spec.support.process"
local tablex = require "pl.tablex"

local page = markdown.read "docs/command-line.md"

--- The first cell's names, each with its row, in the tables that have this first header.
local function listed(tables, header, belongs)
  local names = {}
  for _, rows in ipairs(tables) do
    for _, row in ipairs(rows.header[1] == header and rows or {}) do
      for _, name in ipairs((not belongs or belongs(rows, row)) and markdown.spans(row[1]) or {}) do
        names[name] = table.concat(row, " ")
      end
    end
  end
  return names
end

--- "--seeds LIST" and so on, each with its help.
local function options_in(help)
  local options, last = {}, nil
  for line in help:gsub(".*\nAdded by wits:", ""):gmatch "[^\n]+" do
    local names = line:gsub("^(%s+%-%-[%w-]+)=", "%1 "):match "^   ?(%-.-)%f[ \0]%s%s"
      or line:match "^   ?(%-.*)"
    last = names and names:match "%-%-.*" or last
    if last then options[last] = (options[last] or "") .. line end
  end
  return options
end

local help = process.wits({ "--help" }).out

describe("the manual lists", function()
  local commands = {}
  for name in help:match("\nCommands:(.-)\n\n"):gmatch "\n   (%S+)" do
    commands[name] = true
  end

  it("the commands, and the options that need none", function()
    local named = {}
    for usage in pairs(listed(page.tables, "Command")) do
      named[usage:match "^wits (%S+)"] = true
    end
    agree("wits --help", commands, "the manual", named)
    local function at_the_top(rows) return rows.section == "The command line" end
    agree("wits --help", options_in(help), "the manual", listed(page.tables, "Option", at_the_top))
  end)

  for command in pairs(commands) do
    it(("the options of wits %s, and their defaults"):format(command), function()
      local rows = listed(page.tables, "Option", function(rows, row)
        if rows.header[2] == "Commands" then return row[2]:find("`" .. command .. "`") end
        return rows.section == "wits " .. command
      end)
      local options = options_in(process.wits({ command, "--help" }).out)
      options["--help"], rows["--help"] = "", ""
      agree("its help", options, "the manual", rows)
      for option, text in pairs(options) do
        local default = text:match "%(default:%s+(.-)%)"
        if default then assert.matches("`" .. default .. "` by default", rows[option], 1, true) end
      end
    end)
  end

  it("the exit statuses", function()
    local named = {}
    for _, rows in ipairs(page.tables) do
      for _, row in ipairs(rows.header[1] == "Exit status" and rows or {}) do
        if tonumber(row[1]) then named[tonumber(row[1])] = true end
      end
    end
    local statuses = tablex.filter(tablex.values(require "wits.app.cli.status"), math.type)
    agree("status.lua", tablex.makeset(statuses), "the manual", named)
  end)

  it("the environment variables", function()
    local read, named = {}, listed(page.tables, "Variable")
    local building = markdown.read("docs/installing.md").prose
    for _, source in ipairs(dir.getallfiles "src") do
      for name in file.read(source):gmatch 'getenv[ (]"([%w_]+)"' do
        if named[name] or not building:find("`" .. name .. "[=`]") then read[name] = true end
      end
    end
    agree("the source", read, "the manual", named)
  end)

  it("the window's keys", function()
    local named = {}
    for _, rows in ipairs(markdown.read("docs/window.md").tables) do
      for _, row in ipairs(rows.header[1] == "Key" and rows or {}) do
        for key in row[1]:lower():gmatch "[^, ]+" do
          named[key] = true
        end
      end
    end
    agree("the viewer", require("wits.app.workbench.registry").by_key, "the manual", named)
  end)
end)
