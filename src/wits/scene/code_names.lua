-- Names the functions and classes that loading made, by the paths that lead to them. A reload
-- replaces these objects but keeps their names, so the hash knows them by name.
local changes = require "wits.reload.changes"

---@class wits.CodeNames
---@field names table<table|function, string> of functions, and of tables that have some
---@field modules table<table, table> exports and classes, each with its fields as loading left them
---@field chunks table<string, any> the scripts' chunk names
---@field variables table<lightuserdata, true> the module-level ones, by `debug.upvalueid`
---@field old_variables table<function, table> those of its own load, for a closure with old code
---@field private scripts? wits.scene.Scripts the load that it has named
---@field private late? integer how many modules that had required late
local CodeNames = {}
CodeNames.__index = CodeNames

local WEAK_KEYS = { __mode = "k" }
local IS_PLAIN = { string = true, number = true, boolean = true }

---@return wits.CodeNames
function CodeNames.new()
  local self = { modules = {}, chunks = {}, variables = {} }
  self.names, self.old_variables = setmetatable({}, WEAK_KEYS), setmetatable({}, WEAK_KEYS)
  return setmetatable(self, CodeNames)
end

---A breadth-first search of what loading left behind. The first path to an object names it.
---@class wits.scene.Naming
---@field code wits.CodeNames
---@field snapshot wits.reload.Snapshot
---@field paths table<any, string>
---@field tables table[] found and not yet looked into
---@field functions function[] likewise
local Naming = {}
Naming.__index = Naming

---Past this length a path is cut, or a long linked list would take quadratic space.
local LONGEST_PATH = 200

---@param path string
function Naming:add(value, path)
  local is_function = type(value) == "function"
  if self.paths[value] or not (is_function or self.snapshot.fields[value]) then return end
  self.paths[value] = #path > LONGEST_PATH and path:sub(-LONGEST_PATH) or path
  table.insert(is_function and self.functions or self.tables, value)
end

---@param fields table
---@param prefix string
---@return boolean has_functions
function Naming:add_fields(fields, prefix)
  local steps, children, has_functions = nil, nil, false -- most tables have no children
  for key, value in next, fields do
    local what = type(value)
    local is_function = what == "function"
    if (is_function or what == "table") and IS_PLAIN[type(key)] then
      local step = type(key) == "string" and key or "[" .. tostring(key) .. "]"
      steps, children = steps or {}, children or {}
      steps[#steps + 1], children[step] = step, value
    end
    has_functions = has_functions or is_function
  end
  if not (steps and children) then return has_functions end
  table.sort(steps)
  for _, step in ipairs(steps) do
    self:add(children[step], prefix .. step)
  end
  return has_functions
end

---@param are_exported? boolean
function Naming:follow_tables(are_exported)
  for _, value in ipairs(self.tables) do
    local path, fields = self.paths[value], self.snapshot.fields[value]
    local has_functions, is_class = self:add_fields(fields, path .. "."), fields.__index ~= nil
    if has_functions or is_class then self.code.names[value] = path end
    if is_class or has_functions and are_exported then self.code.modules[value] = fields end
    local metatable = self.snapshot.metatables[value]
    if metatable then self:add(metatable, path .. ".<metatable>") end
  end
  self.tables = {}
end

---A local is named by its file and its own name, whichever function happens to use it.
function Naming:follow_functions()
  local functions = self.functions
  self.functions = {}
  for _, fn in ipairs(functions) do
    self.code.names[fn] = self.paths[fn]
    local values, info = self.snapshot.upvalues[fn], debug.getinfo(fn, "Su")
    for index = 1, values and info.nups or 0 do
      self:add(values[index], ("%s:%s"):format(info.short_src, (debug.getupvalue(fn, index))))
    end
  end
end

---@param machine wits.Blueprint
function Naming:add_machine(machine)
  for _, state in ipairs(machine.states) do
    for _, key in ipairs(changes.CALLBACKS) do
      self:add(state[key], ("%s.%s.%s"):format(machine.name, state.name, key))
    end
  end
end

---@param scripts wits.scene.Scripts
function Naming:run(scripts)
  local snapshot = self.snapshot
  self.paths[scripts.globals], self.paths[scripts.loaded] = "_G", "package.loaded"
  self:add_fields(snapshot:fields_of(scripts.loaded), "")
  self:add(scripts.definition, "scene")
  self:follow_tables(true)
  self:add_fields(snapshot:fields_of(scripts.globals), "")
  for _, machine in ipairs(scripts.machines) do
    self:add_machine(machine)
  end
  while self.tables[1] or self.functions[1] do
    self:follow_tables()
    self:follow_functions()
  end
end

---@param snapshot wits.reload.Snapshot
---@return table<lightuserdata, true>
local function variables_of(snapshot)
  local variables = {}
  for fn in next, snapshot.upvalues do
    for index = 1, debug.getinfo(fn, "u").nups do
      variables[debug.upvalueid(fn, index)] = true
    end
  end
  return variables
end

---Names a load's objects, unless that is done. Those of earlier loads keep their names.
---@param scripts wits.scene.Scripts
function CodeNames:update(scripts)
  if self.scripts == scripts and self.late == #scripts.late then return end
  self.modules, self.chunks, self.variables = {}, scripts.chunks, variables_of(scripts.snapshot)
  local naming =
    { code = self, snapshot = scripts.snapshot, paths = {}, tables = {}, functions = {} }
  setmetatable(naming, Naming):run(scripts)
  self.scripts, self.late = scripts, #scripts.late
end

---Ensures that an old load's variables are not taken for a closure's own.
---@param stale table<function, true> the closures that keep their old code
---@param variables table<lightuserdata, true> those of the old load
function CodeNames:after_reload(stale, variables)
  for closure in next, stale do
    self.old_variables[closure] = self.old_variables[closure] or variables
  end
  self.scripts, self.modules = nil, {}
end

return CodeNames
