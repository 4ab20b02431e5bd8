-- The selected agent's last `wits.pick` as a heat map, and the verdict on what the pointer is on.
local Ui = require "wits.app.workbench.ui"
local theme = require "wits.app.workbench.theme"

local on_screen = require("wits.app.workbench.camera").on_screen

local COLD, HOT = 0x9A2FC870, 0xFFD83AC0
local RULED_OUT, CLAIMED = theme.faded(theme.dim, 0.45), theme.bad
local AGENT_RADIUS, SMALLEST_RADIUS = 0.9, 7 -- metres, and points
local OBJECTIONS = {
  gone = "gone before the pick ended",
  min = "nearer than min",
  max = "further than max",
  claimed = "claimed by another",
  hidden_from = "in sight of hidden_from",
  visible_from = "out of sight of visible_from",
  filter = "the filter said no",
}

---@type wits.Panel
local panel = {}

---@param workbench wits.Workbench
---@return { notes: wits.PickNotes?, version: integer?, hidden: boolean? }
local function state_of(workbench) return workbench.ui:state("pick") end

local function merit(note) return note.score or -note.cost end

---@param notes wits.PickNotes
---@return fun(note: wits.PickNote): integer color from cold for the worst to hot for the best
local function palette_of(notes)
  local least, most = math.huge, -math.huge
  for _, note in ipairs(notes) do
    if not note.objection and math.abs(merit(note)) < math.huge then
      least, most = math.min(least, merit(note)), math.max(most, merit(note))
    end
  end
  return function(note)
    local heat = most > least and (merit(note) - least) / (most - least) or 1
    heat = math.max(0, math.min(heat, 1))
    local color = 0
    for shift = 0, 24, 8 do
      local cold, hot = COLD >> shift & 0xFF, HOT >> shift & 0xFF
      color = color | math.floor(cold + (hot - cold) * heat) << shift
    end
    return color
  end
end

---@return wits.Rect box of the cell, or round the agent, on the screen
local function box_of(view, notes, note)
  local x, y = on_screen(view, note)
  local half = note.id and math.max(AGENT_RADIUS * view.scale, SMALLEST_RADIUS)
    or notes.cell / 2 * view.scale
  return Ui.box(x - half, y - half, 2 * half, 2 * half)
end

local function paint_note(screen, note, box, color)
  local x, y, half = box.x + box.width / 2, box.y + box.height / 2, box.width / 2
  if note.id then return screen:circle(x, y, half, color, note.objection and 1.5 or nil) end
  if note.objection then half = half / 7 end
  screen:box(x - half, y - half, 2 * half, 2 * half, color)
end

---@param notes wits.PickNotes
---@param note wits.PickNote
local function verdict_on(notes, note)
  local cost, best = ("cost %.3g"):format(note.cost), notes.best
  if note.objection then return ("ruled out: %s, %s"):format(OBJECTIONS[note.objection], cost) end
  local figures = note.score and ("score %.4g, %s"):format(note.score, cost) or cost
  if best and best.x == note.x and best.y == note.y and best.id == note.id then
    return ("picked at tick %d: %s"):format(notes.tick, figures)
  end
  return note.score and figures or figures .. ": no cheaper than the one picked"
end

function panel.update(workbench)
  local state = state_of(workbench)
  local watched = not state.hidden and workbench.viewport.selected or nil
  local last = workbench:ask("last_pick", watched, state.version)
  state.notes, state.version = last and (last.notes or state.notes), last and last.version
end

function panel.paint(workbench, screen, view)
  local notes = state_of(workbench).notes
  if not notes then return end
  local color_of = palette_of(notes)
  for _, note in ipairs(notes) do
    local color = note.objection == "claimed" and CLAIMED or note.objection and RULED_OUT
    paint_note(screen, note, box_of(view, notes, note), color or color_of(note))
  end
  if not notes.best then return end
  local x, y = on_screen(view, notes.best)
  screen:circle(x, y, box_of(view, notes, notes.best).width / 2 + 2, theme.ink, 2)
end

function panel.draw(workbench, ui)
  local notes, pointer = state_of(workbench).notes, ui.pointer
  if not notes or ui:owner() then return end
  local nearest, least = nil, math.huge
  for _, note in ipairs(notes) do
    local box = box_of(workbench.viewport.camera.view, notes, note)
    local half = box.width / 2
    local away = math.max(math.abs(pointer.x - box.x - half), math.abs(pointer.y - box.y - half))
    if away <= half and away < least then
      nearest, least = note, away
    end
  end
  if not nearest then return end
  ui:show_tip(verdict_on(notes, nearest), box_of(workbench.viewport.camera.view, notes, nearest))
end

panel.commands = {
  {
    name = "view.pick",
    key = "ctrl+6",
    help = "The last pick, as a heat map",
    perform = function(workbench)
      local state = state_of(workbench)
      state.hidden = not state.hidden
      workbench.notice =
        { text = "Picks: " .. (state.hidden and "off" or "selected"), time = workbench.now }
    end,
  },
}

return panel
