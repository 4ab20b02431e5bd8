-- "When did this change?": searches the past for a field's last change, and goes back to it.
local FieldSearch = require "wits.app.timeline.field_search"
local Ui = require "wits.app.workbench.ui"
local theme = require "wits.app.workbench.theme"
local timeline_commands = require "wits.app.workbench.timeline_commands"

local MARGIN = 12
local EACH_FRAME = 0.012 -- seconds of searching
local CAUSES = {
  reload = "by a reload",
  edit = "by an edit in the window",
  console = "by a line in the console",
  setup = "as the scene was set up",
}

---@class wits.LastChangeView
---@field search? wits.FieldSearch
---@field asked wits.Moment where the run was
---@field later? wits.FoundChange the one that it looks before
---@field searching? boolean

---@class wits.LastChangePanel: wits.Panel
local panel = { name = "last_change", side = "bar", height = 28, shut = true }

---@param workbench wits.Workbench
---@param found wits.FoundChange
local function go_to(workbench, found)
  timeline_commands.go_to(workbench, found.moment.step, found.moment.count)
  workbench.dock.open.source = false
  if found.where then workbench:show_source(found.where) end
  workbench.cache:expire()
end

---@param workbench wits.Workbench
---@param moment wits.Moment
local function is_at(workbench, moment)
  local here = workbench.timeline.player:moment()
  return workbench.pace.paused and here.step == moment.step
end

---A user who has moved on meanwhile is not pulled back.
---@param workbench wits.Workbench
local function search_on(workbench)
  local view = workbench.ui:state(panel) --[[@as wits.LastChangeView]]
  if not (view.searching and view.search:go_on(EACH_FRAME)) then return end
  view.searching = false
  local found = view.search.found
  if found and is_at(workbench, view.asked) then go_to(workbench, found) end
end

---@param workbench wits.Workbench
---@param field wits.Field
---@param later? wits.FoundChange to look before
function panel.ask(workbench, field, later)
  local view = workbench.ui:state(panel) --[[@as wits.LastChangeView]]
  workbench:pause(true)
  view.search, view.later = FieldSearch.new(workbench.timeline, field, later), later
  view.asked, view.searching = workbench.timeline.player:moment(), true
  workbench.dock.open.last_change = true
end

---@param found wits.FoundChange
---@param field wits.Field
---@return string
local function describe_cause(found, field)
  if found.where then return (found.by and "by " .. found.by .. " at " or "at ") .. found.where end
  return CAUSES[found.cause] or field.root == "body" and "as it moved" or "by wits itself"
end

---@param workbench wits.Workbench
---@param view wits.LastChangeView
---@return string
local function caption_of(workbench, view)
  local field, found = view.search.field, view.search.found
  if view.searching then
    local seconds = view.search.reached * workbench.connection.status.tick
    return ("Looking for a change of %s: none since %.1f s…"):format(field.name, seconds)
  end
  if not found then
    if view.later then return field.name .. " did not change before that" end
    return field.name .. " has not changed since the scripts loaded"
  end
  local values = found.before == found.after and "changed, to " .. found.after
    or found.before .. " → " .. found.after
  return ("Tick %d, %s: %s %s"):format(found.tick, describe_cause(found, field), field.name, values)
end

function panel.draw(workbench, ui, box)
  local view = ui:state(panel) --[[@as wits.LastChangeView]]
  local row = Ui.box(box.x + MARGIN, box.y + 4, box.width - 2 * MARGIN, 20)
  local function button(label)
    local width = ui:button_width(label)
    row.width = row.width - width - 4
    return ui:button(label, Ui.box(row.x + row.width + 4, row.y, width, row.height))
  end
  ui:fill(box, theme.strip)
  if not view.search then return end
  local found = view.search.found
  if button(view.searching and "stop" or "close") then workbench.dock.open.last_change = false end
  ui:label(
    caption_of(workbench, view),
    Ui.box(row.x, row.y, row.width - 70, row.height),
    theme.label,
    found and theme.warning or theme.dim
  )
  if found and button("earlier") then panel.ask(workbench, view.search.field, found) end
  if found and ui:clicked(row) then go_to(workbench, found) end
end

---A change belongs to one course of the run, and is dropped when that takes another.
function panel.update(workbench)
  local view, open = workbench.ui:state(panel), workbench.dock.open
  if not view.search then return end
  if not open.last_change or view.search.background.log ~= workbench.timeline:log() then
    view.search, view.searching, open.last_change = nil, false, false
  end
  search_on(workbench)
end

return panel
