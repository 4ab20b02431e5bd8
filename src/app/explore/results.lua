-- Turns what a search met into results: it has each finding shrunk, confirmed and written.
local coverage = require "wits.app.test.coverage"
local holds = require "wits.app.explore.holds"
local lfs = require "lfs"
local locations = require "wits.app.cli.locations"
local misuse = require "wits.misuse"
local outline = require "wits.machine.outline"
local status = require "wits.app.cli.status"
local system = require "wits.os.system"

local LEAST_WORK, MOST_TICKS = 30000000, 10000000 -- in shrinking a finding; work is agents' ticks
local LEAST_SECONDS, HURRIED = 4, 0.5 -- of shrinking all of them; and after Ctrl-C
local LONGEST_NAME = 48 -- characters

-- Ranges of characters beyond ASCII that are controls, spaces or punctuation.
local SEPARATORS = {
  { 0x80, 0xBF },
  { 0x2000, 0x206F },
  { 0x3000, 0x3004 },
  { 0x3008, 0x301F },
  { 0xFE10, 0xFF0F },
  { 0xFF1A, 0xFF20 },
  { 0xFFF0, 0xFFFF },
}

---@class wits.Result: wits.Evidence
---@field kind "fault"|"advice"|"sometimes"
---@field first_message string as the search met it
---@field property? string
---@field seed integer
---@field ticks integer
---@field presses integer

local results = {}

---Shrinking gets a third as much again as the search had.
---@param pool wits.WorkerPool
---@param settings wits.SceneSettings
---@param search wits.Search
---@param limits wits.SearchLimits
---@param show fun(done: integer)
function results.shrink(pool, settings, search, limits, show)
  local findings, started, done, signal = search.findings, 0, 0, system.signal()
  local seconds = signal and HURRIED
    or limits.seconds and math.max(limits.seconds / 3, LEAST_SECONDS)
  local order = { players = search.players, ticks = MOST_TICKS }
  order.seconds = seconds and seconds / math.max(1, math.ceil(#findings / pool.size))
  if limits.ticks then
    order.ticks =
      math.max(LEAST_WORK // (search.agents + 20), math.min(limits.ticks // 3, MOST_TICKS))
  end
  while done < #findings and system.signal() == signal do
    while started < #findings and pool:has_room() do
      started = started + 1
      pool:assign(started, "explore.shrink", settings, findings[started], order)
    end
    local position, reply = pool:collect()
    if position and reply then
      findings[position].input, done = reply.value or findings[position].input, done + 1
    end
    show(done)
  end
end

---@param character string with any stray bytes that follow it
---@return boolean
local function is_in_word(character)
  if utf8.len(character) ~= 1 then return false end
  local code = utf8.codepoint(character)
  for _, range in ipairs(SEPARATORS) do
    if code >= range[1] and code <= range[2] then return false end
  end
  return code > 0x7F or character:find "%w" ~= nil
end

---Words in any script, joined by hyphens, which every file system and shell takes as they are.
---@param title string
---@return string
local function slug_of(title)
  local kept = {}
  for character in title:lower():gmatch(utf8.charpattern) do
    local shown = is_in_word(character) and character or "-"
    if shown ~= "-" or kept[#kept] ~= "-" then table.insert(kept, shown) end
  end
  return (table.concat(kept, "", 1, math.min(#kept, LONGEST_NAME)):gsub("%-$", ""))
end

---The seed is part of the name, so that shards can share a folder.
---@param folder string
---@param title string begins with a word of ours, so it is never a device of Windows
---@param seed integer
---@return string stem with which no file of ours starts
local function unused_stem(folder, title, seed)
  local first = ("%s/%s-seed-%d"):format(folder, slug_of(title), seed)
  local stem, copy = first, 1
  local function is_taken(ending) return lfs.symlinkattributes(stem .. ending) end
  while is_taken ".wits" or is_taken "_spec.lua" or is_taken ".png" do
    copy = copy + 1
    stem = first .. "-" .. copy
  end
  return stem
end

---@param finding wits.Discovery
local function title_of(finding)
  if finding.kind == "sometimes" then return finding.cause end
  local file, line = finding.message:match "^([^\n]-)%.lua:(%d+):"
  return finding.property or ("%s %s %s"):format(finding.kind, file or "", line or "")
end

---Each is played again in a process of its own. One that cannot be written is still reported.
---@param pool wits.WorkerPool
---@param settings wits.SceneSettings
---@param search wits.Search
---@param order { folder: string, handles_faults: boolean, [string]: any }
---@return wits.Result[]
---@return wits.Failure? first
function results.write(pool, settings, search, order)
  local list, first_failure = {}, nil
  order.players = search.players
  for _, finding in ipairs(search.findings) do
    pool:dismiss "all"
    order.stem = unused_stem(order.folder, title_of(finding), finding.seed)
    local result, failure =
      status.try(pool.call, pool, "explore.write_finding", settings, finding, order)
    if failure then
      result, first_failure = { problem = failure.message }, first_failure or failure
    end
    result.kind, result.seed, result.property = finding.kind, finding.seed, finding.property
    result.ticks, result.presses = holds.size(holds.decode(finding.input))
    result.first_message = finding.message
    -- Advice may have been about an agent that only later turned out to be a player.
    if result.message or failure or finding.kind ~= "advice" then table.insert(list, result) end
  end
  return list, first_failure
end

---@param pool wits.WorkerPool
---@param settings wits.SceneSettings
---@param search wits.Search
---@param folder string
---@return string? path none without a player
function results.write_picture(pool, settings, search, folder)
  if not next(search.places) then return nil end
  local path = unused_stem(folder, "places", settings.seed or 1) .. ".png"
  pool:call(
    "explore.write_picture",
    settings,
    misuse.keys(search.places),
    search.players.cell,
    path
  )
  return path
end

---@param search wits.Search
---@param settings wits.SceneSettings
---@return wits.Mark[] marks of every state, edge and action, in order of place
function results.coverage(search, settings)
  local tally, all = {}, {}
  for _, name in ipairs(misuse.keys(search.outlines)) do
    local machine = search.outlines[name]
    local marks = coverage.marks(tally, machine, locations.folders(settings))
    local function check(item, kind, part)
      local mark = marks[item]
      if not mark then return end
      if mark.hit == nil then table.insert(all, mark) end
      mark.hit = search.parts[("%s\n%s\n%s"):format(name, kind, part)] or false
    end
    for _, state in ipairs(machine.states) do
      check(state, "state", state.name)
      for _, node in ipairs(state.tree and outline.nodes_of(state.tree) or {}) do
        check(node, "action", ("%s\t%s"):format(state.name, node.label))
      end
    end
    for position, edge in ipairs(machine.edges) do
      check(edge, "edge", position)
    end
  end
  locations.sort(all)
  return all
end

return results
