local Worker = require "wits.app.cli.worker"
local arguments = require "wits.app.cli.arguments"
local coverage = require "wits.app.test.coverage"
local lfs = require "lfs"
local misuse = require "wits.misuse"
local locations = require "wits.app.cli.locations"
local scene_options = require "wits.app.cli.scene_options"
local status = require "wits.app.cli.status"
local terminal = require "wits.app.cli.terminal"

local function declare(parser)
  scene_options.declare(parser)
  parser
    :option("--format", "For Graphviz, or for Markdown that shows Mermaid.", "dot")
    :choices { "dot", "mermaid" }
  parser:option("--machine", "Draw this machine alone."):argname("NAME")
  parser
    :option("--specs", "Run the specs in this file or folder, and colour what none of them took.")
    :argname("PATH")
    :convert(arguments.path)
    :count("*")
end

---@param machines wits.Outline[]
---@param name string
---@return wits.Outline[]
local function only(machines, name)
  local names = {}
  for position, machine in ipairs(machines) do
    if machine.name == name then return { machine } end
    names[position] = machine.name
  end
  return status.fail(status.USAGE, "--machine: %s", misuse.unknown("machine", name, names))
end

---@param machines wits.Outline[]
---@param folders string[]
---@param paths string[] of specs
---@return table<table, boolean> missed
---@return boolean passed
local function missed_by_specs(machines, folders, paths)
  if not paths[1] then return {}, true end
  for _, path in ipairs(paths) do
    if not lfs.attributes(path) then
      status.fail(status.USAGE, "--specs: there is no '%s'", path)
    end
  end
  local result, missed = Worker.once("test.coverage", paths), {}
  for _, machine in ipairs(machines) do
    for item, mark in pairs(coverage.marks(result.tally, machine, folders)) do
      missed[item] = not mark.hit
    end
  end
  return missed, result.passed
end

local function execute(options)
  local settings = scene_options.settings(options)
  local machines = Worker.once("graph.outlines", settings)
  if not machines[1] then status.fail(status.FAULT, "'%s' has no machines", options.scene) end
  if options.machine then machines = only(machines, options.machine) end
  local missed, passed = missed_by_specs(machines, locations.folders(settings), options.specs)
  local text = require("wits.app.graph." .. options.format)(machines, missed)
  status.check_written("the diagram", terminal.write(io.stdout, text))
  status.check_written("the diagram", io.stdout:flush())
  if not passed then status.fail(status.FAULT, "the specs did not pass; 'wits test' says why") end
  return status.FINE
end

---@type wits.Command
return {
  summary = "Write a scene's machines as a diagram, in DOT or Mermaid.",
  declare = declare,
  execute = execute,
}
