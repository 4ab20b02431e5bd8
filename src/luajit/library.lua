-- Finds libwits-runtime and loads it. The declarations repeat wits/runtime.h and wits/wits.h.
local ffi = require "ffi"

local love = rawget(_G, "love")

local NAME = ffi.os == "Windows" and "wits-runtime.dll" or "libwits-runtime.so"
local FOLDER = debug.getinfo(1, "S").source:match "^@?(.-)[^/\\]*$"

local DECLARATIONS = [[
  typedef struct wits_runtime wits_runtime;
  typedef struct wits_world wits_world;
  typedef struct wits_item {
    int32_t type; uint32_t handle, size; int64_t integer; double number; const char *text;
  } wits_item;
  typedef struct wits_message { const wits_item *items; size_t count; } wits_message;
  typedef struct wits_host {
    bool (*answer)(void); void *user; const char *request; wits_message arguments, reply;
  } wits_host;

  wits_runtime *wits_runtime_open(wits_host *);
  int wits_runtime_close(wits_runtime *);
  int wits_runtime_request(wits_runtime *, const char *, const wits_message *, wits_message *);
  wits_world *wits_runtime_world(const wits_runtime *);
  bool wits_runtime_move(wits_runtime *, uint32_t agent, double x, double y);

  const char *wits_version(void);
  const char *wits_last_error(const wits_world *);
  int wits_get_position(wits_world *, uint32_t agent, float *position);
  int wits_get_velocity(wits_world *, uint32_t agent, float *velocity);
  int wits_get_positions(wits_world *, const uint32_t *agents, float *positions, size_t);
  int wits_get_velocities(wits_world *, const uint32_t *agents, float *velocities, size_t);
  int wits_set_positions(wits_world *, const uint32_t *agents, const float *positions, size_t);

  int MultiByteToWideChar(unsigned, unsigned long, const char *, int, wchar_t *, int);
  void *LoadLibraryW(const wchar_t *);
]]

---ffi.load takes no UTF-8 on Windows, but finds a library that is loaded already. Loading it first
---also keeps it there for its watchdog thread, when the Lua state closes.
---@param path string
---@return any library
local function open_on_windows(path)
  local UTF8, wide = 65001, ffi.new("wchar_t[?]", #path + 1)
  ffi.C.MultiByteToWideChar(UTF8, 0, path:gsub("/", "\\"), -1, wide, #path + 1)
  if ffi.C.LoadLibraryW(wide) == nil then error("cannot load " .. path, 0) end
  return ffi.load(NAME)
end

---@param path string
---@return any library
local function open(path)
  if ffi.os == "Windows" then return open_on_windows(path) end
  return ffi.load(path:find "/" and path or "./" .. path)
end

---A system loads no library from inside an archive, so it is copied to the save folder. Each build
---goes to a folder of its own, since writing over a library crashes any game that is using it.
---@param files any love.filesystem
---@return string path
local function extract(files)
  local bytes = assert(files.read(FOLDER .. NAME))
  local data = require "love.data"
  local folder = "wits-" .. data.encode("string", "hex", data.hash("md5", bytes)):sub(1, 12)
  local copy, saves = folder .. "/" .. NAME, files.getSaveDirectory() .. "/"
  local info = files.getInfo(copy)
  if info and info.size == #bytes then return saves .. copy end
  files.createDirectory(folder)
  -- Windows locks a library that is in use. Elsewhere, only a whole file may get the name.
  local draft = ffi.os == "Windows" and copy or ("%s.%p"):format(copy, {})
  assert(files.write(draft, bytes))
  if draft ~= copy then assert(os.rename(saves .. draft, saves .. copy)) end
  return saves .. copy
end

---@return (fun(): string)[] ways to get a path of the library, the best first
local function places()
  local files = love and love.filesystem
  if not (files and files.getInfo(FOLDER .. "library.lua")) then
    return { function() return FOLDER .. NAME end }
  end
  return {
    function() return files.getRealDirectory(FOLDER .. "library.lua") .. "/" .. FOLDER .. NAME end,
    function() return extract(files) end,
    function() return files.getSourceBaseDirectory() .. "/" .. NAME end,
  }
end

if not pcall(ffi.typeof, "wits_host") then ffi.cdef(DECLARATIONS) end

local reasons = {}
for _, place in ipairs(places()) do
  local ok, result = pcall(function() return open(place()) end)
  if ok then return result end
  reasons[#reasons + 1] = tostring(result)
end
error(("wits cannot load %s:\n\t%s"):format(NAME, table.concat(reasons, "\n\t")), 0)
