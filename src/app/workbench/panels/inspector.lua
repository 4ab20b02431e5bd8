-- The selected agent; or with none, a list of agents and the world's own values.
local Pane = require "wits.app.workbench.ui.pane"
local Ui = require "wits.app.workbench.ui"
local add_fields = require "wits.app.workbench.inspector.fields"
local add_brain = require "wits.app.workbench.inspector.brain"
local system = require "wits.os.system"
local theme = require "wits.app.workbench.theme"

local SEARCH_HEIGHT, FEW = 36, 12
local SEARCH_SHARE = 0.05 -- of the time, at most

---@param workbench wits.Workbench
---@param word string
local function search(workbench, word)
  local state, start = workbench.ui:state(search), system.clock()
  if state.word ~= word or start >= state.due then
    state.word, state.found = word, workbench:ask("search", word) or { total = 0 }
    state.due = start + (system.clock() - start) / SEARCH_SHARE
  end
  return state.found
end

---@param workbench wits.Workbench
---@param pane wits.Pane
local function add_agents(workbench, pane, found, most)
  local count = math.min(#found, most)
  for i = 1, count do
    local row = pane:line(found[i].title, found[i].state, nil, 14)
    if row and pane:choice(row) then workbench:select(found[i].id, true) end
  end
  if found.total == 0 then pane:line("none", nil, theme.dim, 14) end
  if found.total == count then return end
  local row = pane:line(("and %d more"):format(found.total - count), nil, theme.dim, 14)
  if row and pane:choice(row) then workbench:perform("agent.find") end
end

---@param workbench wits.Workbench
---@param pane wits.Pane
local function add_world(workbench, pane)
  if pane:section("Agents") then add_agents(workbench, pane, search(workbench, ""), FEW) end
  local world = workbench:ask("world_info", workbench.cache.unfolded) or { params = {}, data = {} }
  if pane:section("Params") then add_fields(workbench, pane, world.params) end
  if pane:section("World data") then add_fields(workbench, pane, world.data) end
end

---@param workbench wits.Workbench
---@param pane wits.Pane
---@param info wits.AgentInfo
local function add_heading(workbench, pane, info, gone)
  local row, machine = pane:row(26), workbench.cache:brain()
  if row then
    local kind = gone and "despawned" or machine and machine.name or "no brain"
    pane:noted(info.title, kind, row, theme.heading, gone and theme.bad or nil)
  end
  if info.tags[1] then pane:line("tags: " .. table.concat(info.tags, ", "), nil, theme.dim) end
  local commands = { "agent.drop", "agent.follow", "agent.next" }
  local labels = { "‹ World", not gone and "Follow" or nil, machine and "Next transition" }
  local clicked = pane:buttons(labels, { [2] = workbench.viewport.following })
  if clicked then workbench:perform(commands[clicked]) end
end

---A word, and then something that a click selects if it is an agent.
---@param workbench wits.Workbench
---@param pane wits.Pane
---@param agent integer?
local function add_line(workbench, pane, word, word_color, text, agent)
  local row, rest = pane:line(word, nil, word_color, 14)
  if row then pane.ui:label(text, rest, theme.entry, agent and theme.accent or theme.dim) end
  if row and agent and pane:choice(row) then workbench:select(agent) end
end

---@param workbench wits.Workbench
---@param pane wits.Pane
---@param info wits.AgentInfo
local function add_order(workbench, pane, info)
  local order, blockage = info.order, info.blockage
  add_line(workbench, pane, order.kind, nil, order.target or "", order.agent)
  if blockage then
    add_line(workbench, pane, "blocked:", theme.warning, blockage.text, blockage.agent)
  end
end

---@param workbench wits.Workbench
---@param pane wits.Pane
---@param info wits.AgentInfo
local function add_claims(workbench, pane, info)
  for _, claim in ipairs(info.claims) do
    add_line(workbench, pane, claim.verb, nil, claim.text, claim.agent)
  end
end

---@param workbench wits.Workbench
---@param pane wits.Pane
---@param memories wits.MemoryInfo[]
local function add_memories(workbench, pane, memories)
  for _, memory in ipairs(memories) do
    local title = ("%.2f  %s"):format(memory.awareness, memory.title)
    local row = pane:line(title, memory.how, nil, 14)
    if row and memory.agent and pane:choice(row) then workbench:select(memory.agent) end
  end
end

---@param workbench wits.Workbench
---@param pane wits.Pane
---@param info wits.AgentInfo
local function add_agent(workbench, pane, info, gone)
  add_heading(workbench, pane, info, gone)
  add_brain(workbench, pane, info)
  if info.memories[1] and pane:section("Memories") then
    add_memories(workbench, pane, info.memories)
  end
  if pane:section("Order") then add_order(workbench, pane, info) end
  if info.claims[1] and pane:section("Claims") then add_claims(workbench, pane, info) end
  if pane:section("Body", true) then add_fields(workbench, pane, info.body, info.id) end
  if pane:section("Fields") then add_fields(workbench, pane, info.fields, info.id) end
end

---@type wits.Panel
local panel = { name = "inspector", title = "Inspector", key = "ctrl+i", side = "right" }

function panel.draw(workbench, ui, box)
  local field = Ui.box(box.x + 10, box.y + 8, box.width - 20, 24)
  local entered = ui:field("search", field, { hint = "Find by name, id, tag, state or action" })
  local first = entered and search(workbench, entered)[1]
  if first then
    workbench:select(first.id, true)
  elseif entered then
    workbench:notify(("no agent matches '%s'"):format(entered), true)
  end

  local word = ui:typed("search") or ""
  local info, gone = workbench.cache:agent_info()
  local page = word ~= "" and "found agents" or info and "agent" or "world"
  local below = Ui.box(box.x, box.y + SEARCH_HEIGHT, box.width, box.height - SEARCH_HEIGHT)
  Pane.show(ui, page, below, function(pane)
    if word ~= "" then return add_agents(workbench, pane, search(workbench, word), math.huge) end
    if info then return add_agent(workbench, pane, info, gone) end
    add_world(workbench, pane)
  end)
end

---@param workbench wits.Workbench
local function find(workbench)
  workbench.dock.open.inspector = true
  workbench.ui:focus("search")
end

---@param workbench wits.Workbench
local function follow(workbench)
  if not workbench.viewport.selected then return workbench:notify("select an agent to follow") end
  workbench.viewport.following = not workbench.viewport.following
  workbench.viewport.camera:centre()
end

---@param workbench wits.Workbench
local function run_to_transition(workbench)
  if not workbench.cache:brain() then
    return workbench:notify("select an agent that has a brain")
  end
  local id = workbench.viewport.selected
  workbench:pause(false)
  table.insert(workbench.breakpoints.list, { agent = id, once = true })
  workbench.pace.hurried = true
end

panel.commands = {
  { name = "agent.find", key = "ctrl+f", help = "Find an agent", perform = find },
  { name = "agent.follow", key = "ctrl+g", help = "Follow the selected agent", perform = follow },
  {
    name = "agent.next",
    key = "f10",
    help = "On to its next transition or action",
    perform = run_to_transition,
  },
  {
    name = "agent.drop",
    help = "Select nobody",
    perform = function(workbench) workbench:select(nil) end,
  },
}

return panel
