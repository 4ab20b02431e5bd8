-- Plays a finding again, and writes its recording and its spec.
local Detectors = require "wits.app.explore.detectors"
local Game = require "wits.app.explore.game"
local Session = require "wits.app.session"
local files = require "wits.os.files"
local holds = require "wits.app.explore.holds"
local literal = require("wits.literal").of
local source = require "wits.app.workbench.write_spec.source"
local statement = require "wits.app.workbench.write_spec.statement"
local status = require "wits.app.cli.status"
local tables = require "wits.tables"

local PURPOSE = "Input with which `wits explore` met a fault. It fails until that is mended."
local RAISE = "on_fault = function(fault) error(fault.message, 0) end"
local UNREPEATABLE = "it did not happen again in a fresh process, so it has no files; "
  .. "'wits check' looks for what makes a scene unrepeatable"
local DIFFERS = "the run goes another way outside the search, so it has no files; "
  .. "does a sometimes, or novelty, change something?"

---@class wits.Evidence
---@field message? string as it came this time; none if it did not
---@field problem? string why there is no message
---@field recording? string
---@field spec? string

local evidence = {}

---Calls `play` with the events before each hold, and its length.
---@param input string
---@param play fun(events: wits.Control[], ticks: integer)
local function each_hold(input, play)
  local before = ""
  for _, hold in ipairs(holds.decode(input)) do
    play(holds.events(before, hold.controls), hold.ticks)
    before = hold.controls
  end
end

---@param session wits.Session
---@param input string
local function perform(session, input)
  local connection = session.connection
  each_hold(input, function(events, ticks)
    local last = connection.status.steps + ticks
    repeat
      local before = connection.status.steps
      session:advance(last - before, events)
      events = {}
    until connection.status.steps == last or connection.status.steps == before
  end)
end

---@param session wits.Session
---@param path string
local function record(session, path)
  local timeline = session.timeline --[[@as wits.Timeline]]
  local started, reason = timeline:start_recording(path)
  if started and timeline:stop_recording() then return end
  status.fail(status.FAULT, "%s", reason or ("cannot write '%s'"):format(path))
end

---@param loading string the statement that loads the scene
---@param finding wits.Discovery
local function write_spec(path, loading, scene, finding, message)
  local lines = { loading }
  each_hold(finding.input, function(events, ticks)
    for _, event in ipairs(events) do
      table.insert(lines, statement.of(event))
    end
    table.insert(lines, ("world:step(%d)"):format(ticks))
  end)
  local claim = finding.property and "keeps to " .. finding.property
    or "does not fault with " .. literal(message:match "[^\n]*")
  local _, reason = files.write(path, source.spec(PURPOSE, scene, claim, lines))
  if reason then status.fail(status.FAULT, "cannot write '%s': %s", path, reason) end
end

---@param game wits.Game
---@param finding wits.Discovery
---@param players wits.Players
---@return wits.Sighting|wits.Problem|nil again
---@return boolean loads
local function confirm(game, finding, players)
  local _, problem = game:go_to(finding.seed, {}, { players = players, once = true })
  if problem then
    return Detectors.cause_of(problem.message) == finding.cause and problem or nil, false
  end
  for _, sighting in ipairs(game:play { players = players, input = finding.input }.sightings) do
    if sighting.cause == finding.cause then return sighting, true end
  end
  return nil, true
end

---@param read wits.map.Read
---@param settings wits.SceneSettings
---@param finding wits.Discovery
---@param order { players: wits.Players, stem: string, folder: string, handles_faults: boolean }
---@return wits.Evidence
function evidence.write(read, settings, finding, order)
  local game = Game.open(settings, read)
  settings = tables.merged(settings, { seed = finding.seed })
  settings.opens_at = holds.size(holds.decode(finding.input))
  local loading =
    source.loading(game.connection, settings, order.folder, order.handles_faults and RAISE or nil)
  local again, loads = confirm(game, finding, order.players)
  if not again then return { problem = UNREPEATABLE } end
  local written = { message = again.message }
  if loads then
    local session <close> = Session.open(settings, nil, true, read)
    perform(session, finding.input)
    if
      not finding.overran and session.connection:request "hash" ~= game.connection:request "hash"
    then
      return { problem = DIFFERS }
    end
    written.recording = order.stem .. ".wits"
    record(session, written.recording)
  end
  if finding.kind == "fault" and not again.in_sometimes then
    written.spec = order.stem .. "_spec.lua"
    write_spec(written.spec, loading, settings.scene, finding, again.message)
  end
  return written
end

return evidence
