-- The arguments of every command that loads a scene.
local arguments = require "wits.app.cli.arguments"
local lfs = require "lfs"
local status = require "wits.app.cli.status"

local MOST_THREADS = 64

---@class wits.SceneSettings
---@field scene string
---@field seed? integer
---@field threads? integer
---@field path string[]
---@field set table<string, string> params, still as the words that were typed
---@field limits? table<string, number>
---@field ceiling? table<string, number> changes to a replay's wits.Ceiling
---@field saved? string a saved game to go on from
---@field host? string what the host of a recorded world did as it loaded
---@field instrument? string a module of run/instruments, attached before `setup`
---@field opens_at? integer the step at which a window opens its recording
---@field interactive? boolean whether it runs in the window

local scene_options = {}

---All but `--seed` and `--set`, of which a sweep has its own.
function scene_options.declare_loading(parser)
  parser:argument("scene", "A folder with a main.lua, or one .lua file."):convert(arguments.path)
  parser
    :option("--path", "Also look in this folder for modules.")
    :argname("FOLDER")
    :count("*")
    :convert(arguments.folder("--path"))
  parser
    :option("--limit", "Change a limit: seconds, agents, events, memory or script.")
    :argname("KEY=VALUE")
    :count("*")
    :convert(arguments.assignment("--limit"))
end

function scene_options.declare(parser)
  scene_options.declare_loading(parser)
  parser
    :option("--seed", "Seed the world's random numbers.")
    :argname("N")
    :convert(arguments.integer("--seed"))
  scene_options.declare_params(parser)
end

function scene_options.declare_params(parser)
  parser
    :option("--set", "Override a param; the value takes the type of its default.")
    :argname("KEY=VALUE")
    :count("*")
    :convert(arguments.assignment("--set"))
end

---For a command that runs the scene.
function scene_options.declare_threads(parser)
  parser
    :option("--threads", "Threads for sensing and moving; the result is the same with any number.")
    :argname("N")
    :convert(arguments.integer("--threads", 1, MOST_THREADS))
end

---@param path string
---@return string path
function scene_options.check_scene(path)
  local mode = lfs.attributes(path, "mode")
  if not mode then status.fail(status.USAGE, "there is no scene '%s'", path) end
  if mode == "directory" and not lfs.attributes(path .. "/main.lua") then
    status.fail(status.USAGE, "'%s' is not a scene: it has no main.lua", path)
  end
  if mode ~= "directory" and not path:lower():find("%.lua$") then
    status.fail(status.USAGE, "'%s' is not a scene: give a folder or a .lua file", path)
  end
  return path
end

---@param assignments string[][] of `--limit`
---@return table<string, number>?
function scene_options.limits(assignments)
  if #assignments == 0 then return nil end
  local limits = {}
  for _, assignment in ipairs(assignments) do
    local key, word = table.unpack(assignment)
    limits[key] = word == "inf" and math.huge or tonumber(word)
    if not limits[key] then
      status.fail(status.USAGE, "--limit %s takes a number, not '%s'", key, word)
    end
  end
  local valid, reason = pcall(require("wits.world").limits, limits)
  if not valid then
    status.fail(status.USAGE, "--limit: %s", (tostring(reason):gsub("^limits: ", "")))
  end
  return limits
end

---@param options table as parsed
---@return wits.SceneSettings
function scene_options.settings(options)
  local set = {}
  for _, assignment in ipairs(options.set) do
    set[assignment[1]] = assignment[2]
  end
  return {
    scene = scene_options.check_scene(options.scene),
    seed = options.seed,
    threads = options.threads,
    path = options.path,
    set = set,
    limits = scene_options.limits(options.limit),
  }
end

return scene_options
