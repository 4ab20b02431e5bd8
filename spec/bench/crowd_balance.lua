-- Plays seeded matches of scripts/crowd, and prints the tables of its README.md. It fails if a
-- higher tier wins less often than a lower one.
-- Usage: lua5.4 spec/bench/crowd_balance.lua [matches [first seed]], from the top of the project.
package.path = "build/lua/?.lua;build/lua/?/init.lua;" .. package.path
package.cpath = "build/lua/?.so;" .. package.cpath
local wits = require "wits"

local TIERS = { "Bottom", "Lower", "MiddleNoKill", "Middle", "Senior" }

local matches = assert(math.tointeger(arg[1] or 200), "the matches must be a whole number")
local first_seed = assert(math.tointeger(arg[2] or 1), "the first seed must be a whole number")

local by_tier, edges = {}, {}
local sums = { eats = 0, winner = 0, runner_up = 0, held_on = 0, transitions = 0 }
local fewest_eats, most_eats = math.huge, 0
for _, tier in ipairs(TIERS) do
  by_tier[tier] = { played = 0, wins = 0, size = 0, deaths = 0 }
end

local function add(totals, amounts)
  for key, amount in pairs(amounts) do
    totals[key] = (totals[key] or 0) + amount
  end
end

local function count_edge(_, from, _, event)
  add(edges, { [from .. "/" .. event] = 1 })
  add(sums, { transitions = 1 })
end

local function play(seed)
  -- Followers change no result, and take most of the time.
  local params = { shown_total = 0 }
  local world =
    wits.load("scripts/crowd", { seed = seed, params = params, on_transition = count_edge })
  local rank = world:require("match").ranking
  world:run(world.params.length / 2)
  local at_half_time = rank(world)[1]
  world:run(world.params.length / 2)

  local ranking, eats = rank(world), world:report().eats
  for place, leader in ipairs(ranking) do
    local wins = place == 1 and 1 or 0
    add(
      by_tier[leader.tier],
      { played = 1, wins = wins, size = leader.size, deaths = leader.deaths }
    )
  end
  add(sums, { eats = eats, winner = ranking[1].size, runner_up = ranking[2].size })
  add(sums, { held_on = at_half_time == ranking[1] and 1 or 0 })
  fewest_eats, most_eats = math.min(fewest_eats, eats), math.max(most_eats, eats)
end

local function row(format, ...) print(("| " .. format .. " |"):format(...)) end

---@return boolean ordered whether no tier wins less often than the one below it
local function print_tiers()
  local ordered, below = true, 0
  print("| Tier | Wins | Mean final size | Deaths a match |\n|---|---|---|---|")
  for _, name in ipairs(TIERS) do
    local tier = by_tier[name]
    local rate = 100 * tier.wins / tier.played
    row(
      "%s | %.1f %% | %.0f | %.1f",
      name,
      rate,
      tier.size / tier.played,
      tier.deaths / tier.played
    )
    ordered, below = ordered and rate >= below, rate
  end
  return ordered
end

local function print_matches()
  local taken = {}
  for edge in pairs(edges) do
    table.insert(taken, edge)
  end
  table.sort(taken, function(a, b) return edges[a] < edges[b] or edges[a] == edges[b] and a < b end)
  print("\n| Figure | Value |\n|---|---|")
  row("Eats a match | %.1f (%d to %d)", sums.eats / matches, fewest_eats, most_eats)
  row("Mean size of the winner | %.0f", sums.winner / matches)
  row("Mean size of the runner-up | %.0f", sums.runner_up / matches)
  row("The half-time leader wins | %.0f %%", 100 * sums.held_on / matches)
  row("Transitions a match | %.0f", sums.transitions / matches)
  row("Edges taken | %d", #taken)
  row("The rarest edge | %s, %d in all", taken[1], edges[taken[1]])
end

for seed = first_seed, first_seed + matches - 1 do
  play(seed)
end
local ordered = print_tiers()
print_matches()
if not ordered then
  io.stderr:write("A higher tier won less often than a lower one.\n")
  os.exit(1)
end
