-- The keys that save the game and load it again.
local files = require "wits.os.files"
local saves = require "wits.app.session.saves"
local tables = require "wits.tables"

---The file of `--save` is replaced. Without one, each save gets a new file.
---@param workbench wits.Workbench
local function save(workbench)
  local session = workbench.session
  local path = session.save_to or files.unused("wits-", ".save")
  local _, reason = saves.write(workbench.connection, path)
  if reason then return workbench:notify(reason, true) end
  session.last_save = path
  workbench:notify(("saved tick %d in %s"):format(workbench.connection.status.ticks, path))
end

---@param workbench wits.Workbench
---@return string? reason
local function refusal_to_load(workbench)
  if workbench.timeline.read_only then return "a recording cannot load a save" end
  if workbench.timeline:must_record() then return "a run with --record cannot load a save" end
  if not workbench.session.last_save then return "there is no save to load: Ctrl+M makes one" end
end

---@param workbench wits.Workbench
local function load(workbench)
  local path, reason = workbench.session.last_save, refusal_to_load(workbench)
  if reason or not path then return workbench:notify(tostring(reason), true) end
  local saved, unreadable = saves.read(path)
  if not saved then return workbench:notify(tostring(unreadable), true) end
  local settings = tables.merged(workbench.connection.settings, { saved = saved, set = {} })
  workbench:restart(settings, "loaded " .. path)
end

---@type wits.Panel
return {
  commands = {
    { name = "game.save", key = "ctrl+m", help = "Save the game", perform = save },
    { name = "game.load", key = "ctrl+j", help = "Load the last save", perform = load },
  },
}
