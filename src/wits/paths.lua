-- Paths as text. Inside wits they have forward slashes on every platform, and they are read alike
-- on all, so that a recording made on one finds its files on another.
local paths = {}

paths.on_windows = package.config:sub(1, 1) == "\\"

---A path as the user or the system gives it, in wits's own form.
---@param path string
---@return string
function paths.normal(path)
  if not paths.on_windows then return path end
  -- With a slash at its end, Windows's C library does not find a folder.
  return (path:gsub("\\", "/"):gsub("([^:/])/+$", "%1"))
end

---@param path string
---@return string? root "/", "C:/" or the "//" before a server's name; none for a relative path
function paths.root(path) return path:match "^//?" or path:match "^%a:/" end

---@param folder string
---@param path string as seen from that folder
---@return string
function paths.join(folder, path)
  if folder == "." or paths.root(path) then return path end
  return folder .. "/" .. path
end

---A path with no "." and as few ".." as can be.
---@param path string
---@return string
function paths.tidy(path)
  local root, steps = paths.root(path) or "", {}
  for step in path:sub(#root + 1):gmatch "[^/]+" do
    if step == ".." and steps[1] and steps[#steps] ~= ".." then
      table.remove(steps)
    elseif step ~= "." and not (step == ".." and root ~= "") then
      table.insert(steps, step)
    end
  end
  return root .. table.concat(steps, "/")
end

return paths
