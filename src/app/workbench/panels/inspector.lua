-- The selected agent; or with none, a list of agents and the world's own values.
local Pane = require "wits.app.workbench.ui.pane"
local Ui = require "wits.app.workbench.ui"
local add_fields = require "wits.app.workbench.inspector.fields"
local add_mind = require "wits.app.workbench.inspector.mind"
local system = require "wits.os.system"
local theme = require "wits.app.workbench.theme"

local SEARCH_HEIGHT, FEW = 36, 12
local SEARCH_SHARE = 0.05 -- of the time, at most

---@param viewer wits.Viewer
---@param word string
local function search(viewer, word)
  local state, start = viewer.ui:state(search), system.clock()
  if state.word ~= word or start >= state.due then
    state.word, state.found = word, viewer:ask("search", word) or { total = 0 }
    state.due = start + (system.clock() - start) / SEARCH_SHARE
  end
  return state.found
end

---@param viewer wits.Viewer
---@param pane wits.Pane
local function add_agents(viewer, pane, found, most)
  local count = math.min(#found, most)
  for i = 1, count do
    local row = pane:line(found[i].title, found[i].state, nil, 14)
    if row and pane:choice(row) then viewer:select(found[i].id, true) end
  end
  if found.total == 0 then pane:line("none", nil, theme.dim, 14) end
  if found.total == count then return end
  local row = pane:line(("and %d more"):format(found.total - count), nil, theme.dim, 14)
  if row and pane:choice(row) then viewer:perform("agent.find") end
end

---@param viewer wits.Viewer
---@param pane wits.Pane
local function add_world(viewer, pane)
  if pane:section("Agents") then add_agents(viewer, pane, search(viewer, ""), FEW) end
  local world = viewer:ask("world", viewer.survey.unfolded) or { params = {}, data = {} }
  if pane:section("Params") then add_fields(viewer, pane, world.params) end
  if pane:section("World data") then add_fields(viewer, pane, world.data) end
end

---@param viewer wits.Viewer
---@param pane wits.Pane
---@param dossier wits.Dossier
local function add_heading(viewer, pane, dossier, gone)
  local row, machine = pane:row(26), viewer.survey:brain()
  if row then
    local kind = gone and "despawned" or machine and machine.name or "no brain"
    pane:noted(dossier.title, kind, row, theme.heading, gone and theme.bad or nil)
  end
  if dossier.tags[1] then
    pane:line("tags: " .. table.concat(dossier.tags, ", "), nil, theme.dim)
  end
  local commands = { "agent.drop", "agent.follow", "agent.next" }
  local labels = { "‹ World", not gone and "Follow" or nil, machine and "Next transition" }
  local clicked = pane:buttons(labels, { [2] = viewer.stage.following })
  if clicked then viewer:perform(commands[clicked]) end
end

---@param viewer wits.Viewer
---@param pane wits.Pane
---@param dossier wits.Dossier
local function add_agent(viewer, pane, dossier, gone)
  add_heading(viewer, pane, dossier, gone)
  add_mind(viewer, pane, dossier)
  if pane:section("Order") then
    local order = dossier.order
    local row, rest = pane:line(order.kind, nil, nil, 14)
    local color = order.agent and theme.accent or theme.dim
    if row then pane.ui:label(order.target or "", rest, theme.entry, color) end
    if row and order.agent and pane:choice(row) then viewer:select(order.agent) end
  end
  if pane:section("Body", true) then add_fields(viewer, pane, dossier.body, dossier.id) end
  if pane:section("Fields") then add_fields(viewer, pane, dossier.fields, dossier.id) end
end

---@type wits.Panel
local panel = { name = "inspector", title = "Inspector", key = "ctrl+i", side = "right" }

function panel.draw(viewer, ui, box)
  local field = Ui.box(box.x + 10, box.y + 8, box.width - 20, 24)
  local entered = ui:field("search", field, { hint = "Find by name, id, tag or state" })
  local first = entered and search(viewer, entered)[1]
  if first then
    viewer:select(first.id, true)
  elseif entered then
    viewer:notify(("no agent matches '%s'"):format(entered), true)
  end

  local word = ui:typed("search") or ""
  local dossier, gone = viewer.survey:dossier()
  local page = word ~= "" and "found agents" or dossier and "agent" or "world"
  local below = Ui.box(box.x, box.y + SEARCH_HEIGHT, box.width, box.height - SEARCH_HEIGHT)
  Pane.show(ui, page, below, function(pane)
    if word ~= "" then return add_agents(viewer, pane, search(viewer, word), math.huge) end
    if dossier then return add_agent(viewer, pane, dossier, gone) end
    add_world(viewer, pane)
  end)
end

---@param viewer wits.Viewer
local function find(viewer)
  viewer.dock.open.inspector = true
  viewer.ui:focus("search")
end

---@param viewer wits.Viewer
local function follow(viewer)
  if not viewer.stage.selected then return viewer:notify("select an agent to follow") end
  viewer.stage.following = not viewer.stage.following
  viewer.stage.camera:centre()
end

---@param viewer wits.Viewer
local function run_to_transition(viewer)
  if not viewer.survey:brain() then return viewer:notify("select an agent that has a brain") end
  local id = viewer.stage.selected
  viewer:pause(false)
  table.insert(viewer.breakpoints.list, { agent = id, once = true })
  viewer.pace.hurried = true
end

panel.commands = {
  { name = "agent.find", key = "ctrl+f", help = "Find an agent", perform = find },
  { name = "agent.follow", key = "ctrl+g", help = "Follow the selected agent", perform = follow },
  {
    name = "agent.next",
    key = "f10",
    help = "On to its next transition",
    perform = run_to_transition,
  },
  {
    name = "agent.drop",
    help = "Select nobody",
    perform = function(viewer) viewer:select(nil) end,
  },
}

return panel
