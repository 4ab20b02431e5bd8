-- What `wits explore` prints at its end, as text or as JSON.
local json = require "wits.app.cli.json"
local locations = require "wits.app.cli.locations"
local misuse = require "wits.misuse"
local tables = require "wits.tables"
local terminal = require "wits.app.cli.terminal"

local count = terminal.count

local COLORS = { fault = "red", advice = "yellow", sometimes = "green" }
local MISSES =
  { state = "never entered state '%s'", edge = "never took %s", action = "never ran action %s" }

---@class wits.Exploration
---@field search wits.Search
---@field results wits.Result[]
---@field unreached string[] the names of those `sometimes`
---@field marks wits.Mark[]
---@field picture? string
---@field has_failed boolean an error cut it short
---@field folders string[] where the scripts are

local report = {}

---@param exploration wits.Exploration
---@param kind string
---@return wits.Result[]
local function of_kind(exploration, kind)
  return tables.filter(exploration.results, function(result) return result.kind == kind end)
end

---@param result wits.Result
---@return string message with its file named from here
local function message_of(result, folders)
  local message = result.message or result.first_message
  if result.kind == "sometimes" then return message end
  local function resolve(where) return locations.resolve(where, folders) end
  return (message:gsub("^[^\n]-:%d+", resolve))
end

---@param search wits.Search
---@return string[]
local function players_of(search)
  local names = {}
  for i, player in ipairs(search.players) do
    names[i] = player.name or player.tag or "agent " .. player.id
  end
  return names
end

local function line(format, ...)
  local text = terminal.plain(format:format(...))
  terminal.write(io.stdout, text, "\n")
end

local function heading(color, title, text)
  terminal.write(
    io.stdout,
    terminal.paint(io.stdout, color, title),
    ": ",
    terminal.plain(text),
    "\n"
  )
end

---@param result wits.Result
local function write_result(result, folders)
  heading(COLORS[result.kind], result.kind, message_of(result, folders))
  if not result.message then return line("  %s", result.problem) end
  local presses = result.presses == 1 and "1 press" or result.presses .. " presses"
  line("  seed %d, %s, %s", result.seed, count(result.ticks, "tick"), presses)
  if result.recording then line("  recording: %s", result.recording) end
  if result.spec then line("  spec: %s", result.spec) end
end

---@param marks wits.Mark[]
local function write_coverage(marks)
  local scores = {}
  for _, kind in ipairs { "state", "edge", "action" } do
    local all = tables.filter(marks, function(mark) return mark.kind == kind end)
    local hit = tables.filter(all, function(mark) return mark.hit end)
    scores[#scores + 1] = all[1] and ("%d of %s"):format(#hit, count(#all, kind))
  end
  if scores[1] then line("Reached %s.", table.concat(scores, ", ")) end
  for _, mark in ipairs(marks) do
    if not mark.hit then line("  %s: %s", mark.where, MISSES[mark.kind]:format(mark.text)) end
  end
end

---@param exploration wits.Exploration
local function write_play(exploration)
  local search = exploration.search
  local controls, players = misuse.keys(search.keys), players_of(search)
  controls[#controls + 1] = search.pointer and "the pointer" or nil
  line("Played %s with %s.", count(search.ticks, "tick"), count(search.planner.seeds_tried, "seed"))
  if not controls[1] then return line "The scene read no keys, so only the seed was varied." end
  local moved = players[1] and table.concat(players, " and ") or "nobody directly"
  line("Controls: %s. They move %s.", table.concat(controls, ", "), moved)
  if exploration.picture then line("Where the player got to: %s", exploration.picture) end
end

---@param exploration wits.Exploration
function report.text(exploration)
  write_play(exploration)
  write_coverage(exploration.marks)
  for _, kind in ipairs { "sometimes", "advice", "fault" } do
    for _, result in ipairs(of_kind(exploration, kind)) do
      write_result(result, exploration.folders)
    end
    for _, name in ipairs(kind == "sometimes" and exploration.unreached or {}) do
      heading("red", "never reached", name)
    end
  end
  local faults = #of_kind(exploration, "fault")
  if faults > 0 then return line("Found %s. There may be more.", count(faults, "fault")) end
  if exploration.has_failed then return end
  line "Found no fault. That proves nothing: it tried only some of the ways to play."
end

local FIELDS =
  { "name", "reached", "message", "confirmed", "seed", "ticks", "presses", "recording", "spec" }

---@param exploration wits.Exploration
---@param kind string
---@return table[]
local function objects_of(exploration, kind)
  local objects = {}
  for i, result in ipairs(of_kind(exploration, kind)) do
    local object = { seed = result.seed, ticks = result.ticks, presses = result.presses }
    object.recording, object.spec = result.recording, result.spec
    if kind == "sometimes" then
      object.name, object.reached = result.first_message, result.message ~= nil
    else
      object.name = result.property and result.property:match "'(.*)'"
      object.message, object.confirmed =
        message_of(result, exploration.folders), result.message ~= nil
    end
    objects[i] = json.object(object, FIELDS)
  end
  for _, name in ipairs(kind == "sometimes" and exploration.unreached or {}) do
    table.insert(objects, json.object({ name = name, reached = false }, FIELDS))
  end
  return objects
end

---@param exploration wits.Exploration
function report.json(exploration)
  local search, missed = exploration.search, {}
  for _, mark in ipairs(exploration.marks) do
    local fields = { kind = mark.kind, where = mark.where, text = mark.text }
    if not mark.hit then table.insert(missed, json.object(fields, { "kind", "where", "text" })) end
  end
  local object = json.object({
    ticks = search.ticks,
    seeds = search.planner.seeds_tried,
    keys = misuse.keys(search.keys),
    pointer = search.pointer or false,
    players = players_of(search),
    faults = objects_of(exploration, "fault"),
    advice = objects_of(exploration, "advice"),
    sometimes = objects_of(exploration, "sometimes"),
    unreached = missed,
    picture = exploration.picture,
  }, {
    "ticks",
    "seeds",
    "keys",
    "pointer",
    "players",
    "faults",
    "advice",
    "sometimes",
    "unreached",
    "picture",
  })
  io.stdout:write(json.encode(object), "\n")
end

return report
