-- What agents sense, aim at and claim, as shapes in metres.
local packing = require "wits.packing"
local perception = require "wits.debug.perception"
local value_text = require "wits.debug.value_text"
local worlds = require "wits.world"

local MOST_AGENTS, MOST_SENSES, MOST_CLAIMS = 100, 8, 50
local MOST_CONSIDERED, SMALLEST_RANGE = 3000, 0.5 -- agents, and metres
local RAY_ANGLE = math.rad(3)
local FARTHEST = 1e4 -- metres; a longer range has no edge worth showing
local AIMED = { seek = true, pursue = true, go_to = true, flee = true, evade = true }

---@class wits.OverlayOptions
---@field selected? integer
---@field around? number[] x, y and range: also the agents there
---@field senses "off"|"selected"|"all"

---@class wits.Overlay
---@field id integer
---@field x number
---@field y number
---@field target? { x: number, y: number, shunned: boolean }
---@field radius number
---@field memories wits.MemoryInfo[]
---@field senses { range: number, tag: string?, cone: number[]? }[]
---@field claims wits.ClaimOverlay[]

---A name has no place, and a cell has a `side` where an agent has a `radius`.
---@class wits.ClaimOverlay
---@field holder { x: number, y: number, radius: number }
---@field held { x: number?, y: number?, radius: number?, side: number?, name: string? }

---The outline of what `sees` covers, which walls cut short.
local function cone_of(world, agent, sense)
  local x, y = agent:position()
  local angle, heading = math.min(sense.fov, 2 * math.pi), agent:get("heading")
  local points, rays = angle < 2 * math.pi and { x, y } or {}, math.ceil(angle / RAY_ANGLE) + 1
  for ray = 0, rays do
    local direction = heading + angle * (ray / rays - 0.5)
    local far_x = value_text.within_world(x + math.cos(direction) * sense.range)
    local far_y = value_text.within_world(y + math.sin(direction) * sense.range)
    local wall_x, wall_y = world:raycast(x, y, far_x, far_y)
    table.move({ wall_x or far_x, wall_y or far_y }, 1, 2, #points + 1, points)
  end
  return points
end

---@param mind wits.MindView?
local function senses_of(world, agent, mind)
  local shapes, seen = {}, {}
  for _, visit in ipairs(mind or {}) do
    for _, sense in ipairs(visit.suspended and {} or visit.senses) do
      local key = sense.range and sense.range < FARTHEST and sense.range .. " " .. (sense.fov or "")
      if key and not seen[key] and #shapes < MOST_SENSES then
        local cone = sense.fov and cone_of(world, agent, sense)
        seen[key], shapes[#shapes + 1] = true, { range = sense.range, tag = sense.tag, cone = cone }
      end
    end
  end
  return shapes
end

---@param agent wits.Agent
local function target_of(core, agent)
  local kind, target = agent:order()
  if not AIMED[kind] then return nil end
  local x, y = rawget(target, "x"), rawget(target, "y")
  if core.id_of(target) then
    x, y = target:position()
  end
  return x and { x = x, y = y, shunned = kind == "flee" or kind == "evade" }
end

---@param agent wits.Agent
local function outline_of(agent)
  local x, y = agent:position()
  return { x = x, y = y, radius = agent:get("radius") }
end

---@param agent wits.Agent
---@param with_claimants boolean whether to add the claims that others have on it
---@return wits.ClaimOverlay[]
local function claims_of(core, agent, with_claimants)
  local claims, held, side = {}, core.claims_of(agent)
  for i = 1, math.min(#held, MOST_CLAIMS) do
    local what = held[i]
    local shape = type(what) == "string" and { name = value_text.describe(what) }
      or core.id_of(what) and outline_of(what)
      or { x = what.x, y = what.y, side = side }
    claims[i] = { holder = outline_of(agent), held = shape }
  end
  local claimants = with_claimants and agent.world:claimants(agent) or {}
  for i = 1, math.min(#claimants, MOST_CLAIMS) do
    table.insert(claims, { holder = outline_of(claimants[i]), held = outline_of(agent) })
  end
  return claims
end

---Those with a brain come first, as a crowd of others would leave no room for them.
---@return wits.Agent[]
local function agents_around(world, x, y, range)
  local thinkers, others = {}, {}
  x, y = value_text.within_world(x), value_text.within_world(y)
  while range > SMALLEST_RANGE and world:count_within(x, y, nil, range) > MOST_CONSIDERED do
    range = range / 2
  end
  for _, agent in ipairs(world:within(x, y, nil, range)) do
    table.insert(agent:state() and thinkers or others, agent)
    if #thinkers == MOST_AGENTS then return thinkers end
  end
  if #thinkers > 0 and #thinkers + #others > MOST_AGENTS then return thinkers end
  return table.move(others, 1, math.min(#others, MOST_AGENTS), #thinkers + 1, thinkers)
end

---@param options wits.OverlayOptions
local function collect(world, options)
  local core, overlays = worlds.internals(world).core, {}
  local selected = options.selected and core.agent_with_id(options.selected)
  local function add(agent, with_senses)
    local x, y = agent:position()
    local senses = with_senses and senses_of(world, agent, core.view_mind(agent)) or {}
    local target, claims = target_of(core, agent), claims_of(core, agent, agent == selected)
    local overlay =
      { id = core.id_of(agent), x = x, y = y, senses = senses, target = target, claims = claims }
    overlay.radius = agent:get("radius")
    overlay.memories = with_senses and perception.memories(core, agent) or {}
    table.insert(overlays, overlay)
  end
  for _, agent in
    ipairs(options.around and agents_around(world, table.unpack(options.around)) or {})
  do
    if agent ~= selected and agent:get("visible") then add(agent, options.senses == "all") end
  end
  if selected then add(selected, options.senses ~= "off") end
  return overlays
end

---Call it right after the request `picture`.
---@param server wits.Server
---@param options wits.OverlayOptions
---@return wits.Overlay[] overlays the selected agent's last
return function(server, options)
  return packing.as_shown(server.world, collect, server.world, options)
end
