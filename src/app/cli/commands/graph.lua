local Worker = require "wits.app.worker"
local misuse = require "wits.misuse"
local scene_options = require "wits.app.cli.scene_options"
local status = require "wits.app.status"

local function declare(parser)
  scene_options.declare(parser)
  parser
    :option("--format", "For Graphviz, or for Markdown that shows Mermaid.", "dot")
    :choices { "dot", "mermaid" }
  parser:option("--machine", "Draw this machine alone."):argname("NAME")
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

local function execute(options)
  local machines = Worker.once("scene.outlines", scene_options.settings(options))
  if not machines[1] then status.fail(status.FAULT, "'%s' has no machines", options.scene) end
  if options.machine then machines = only(machines, options.machine) end
  local text = require("wits.app.diagram." .. options.format)(machines)
  local _, reason = io.stdout:write(text)
  reason = reason or select(2, io.stdout:flush())
  if reason then status.fail(status.FAULT, "cannot write the diagram: %s", reason) end
  return status.FINE
end

---@type wits.Command
return {
  summary = "Write a scene's machines as a diagram, in DOT or Mermaid.",
  declare = declare,
  execute = execute,
}
