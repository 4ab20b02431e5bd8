-- Objects that are keys of a table are visited in order of creation. That says nothing of a C
-- function, or of what a host made before it loaded wits, so those go by name, as in "math.sin".
local sandbox = require "wits.sandbox"

local key_order = {}

local DEEPEST = 4
local IS_OBJECT = { table = true, ["function"] = true, thread = true, userdata = true }

-- Scripts get these from a call, and not from a library's table.
local ITERATORS = { ipairs = ipairs {}, codes = utf8.codes "", lax_codes = utf8.codes("", true) }

---@param holder table
---@param prefix string
---@param always boolean whether to name even those whose time of creation is known
---@param depths table<table, integer> the tables looked into, and how far down each was met
local function name_fields(holder, prefix, always, depths)
  local depth = depths[holder] + 1
  for key, value in sandbox._G.next, holder do
    if IS_OBJECT[type(value)] and not IS_OBJECT[type(key)] then
      local name = prefix .. tostring(key)
      sandbox.name_key(value, name, always)
      if type(value) == "table" and depth < (depths[value] or DEEPEST) then
        depths[value] = depth
        name_fields(value, name .. ".", always, depths)
      end
    end
  end
end

---@param libraries table the scripts' `package.loaded`
---@param host_globals table
function key_order.name_libraries(libraries, host_globals)
  -- These are made at different times by the executable, the module and an engine.
  local shared = { wits = require "wits", sandbox = sandbox, iterators = ITERATORS }
  name_fields(shared, "", true, { [shared] = 0 })
  sandbox.name_key(host_globals.print or sandbox._G.print, "sandbox._G.print", true)
  name_fields(libraries, "", false, { [libraries] = 0 })
  name_fields(host_globals, "", false, { [host_globals] = 0 })
end

return key_order
