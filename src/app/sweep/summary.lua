-- What a sweep found: for each key of the report, a line for each combination of params.
local csv = require "wits.app.sweep.csv"
local misuse = require "wits.misuse"
local statistics = require "wits.app.sweep.statistics"
local terminal = require "wits.app.cli.terminal"

local BINS, MOST_VALUES, MOST_COMBINATIONS, LONGEST_VALUE = 12, 10, 100, 30
local BARS = { [0] = " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" }
local NOT_FINITE = { nan = true, inf = true, ["'-inf"] = true }

---The rows of one combination that did not fault.
---@alias wits.Group { label: string, [integer]: wits.Row }

---@param results wits.Results
---@return wits.Group[]
local function groups_of(results)
  local groups, by_combination = {}, {}
  for _, index in ipairs(results:done()) do
    local row, combination = results.rows[index], (index - 1) // #results.plan.seeds.cells
    if not row.fault and not by_combination[combination] then
      local words = {}
      for _, axis in ipairs(results.plan.params) do
        local word = axis.name .. "=" .. csv.text(row[axis.column] or "")
        if axis.cells[2] then table.insert(words, word) end
      end
      by_combination[combination] = { label = table.concat(words, " ") }
      table.insert(groups, by_combination[combination])
    end
    if not row.fault then table.insert(by_combination[combination], row) end
  end
  return groups
end

---@param group wits.Group
---@return number[]? numbers the finite ones; none if any cell is text
local function numbers_in(group, column)
  local numbers = {}
  for _, row in ipairs(group) do
    local cell = row[column]
    local number = csv.number(cell)
    if cell and not (number or NOT_FINITE[cell]) then return nil end
    numbers[#numbers + 1] = number
  end
  return numbers
end

---One scale for all combinations, so that their histograms can be compared.
---@param groups wits.Group[]
local function scale_of(groups, column)
  local scale = { least = math.huge, most = -math.huge, whole = true }
  for _, group in ipairs(groups) do
    local numbers = numbers_in(group, column)
    if not numbers then return nil end
    for _, number in ipairs(numbers) do
      scale.least, scale.most = math.min(scale.least, number), math.max(scale.most, number)
      scale.whole = scale.whole and math.type(number) == "integer"
    end
  end
  return scale.least <= scale.most and scale or nil
end

---@param counts integer[]
local function bars(counts)
  local tallest, text = math.max(table.unpack(counts)), ""
  for _, count in ipairs(counts) do
    text = text .. BARS[math.ceil(#BARS * count / tallest)]
  end
  return text
end

local function figure(number)
  local size = math.abs(number)
  return (size >= 1000 and size < 1e15 and "%.0f" or "%.4g"):format(number)
end

---@param lines string[][]
---@param groups wits.Group[]
local function add_means(lines, groups, column, scale)
  for _, group in ipairs(groups) do
    local numbers = numbers_in(group, column) or {}
    local mean, margin = statistics.mean(numbers)
    local least, most = statistics.extremes(numbers)
    lines[#lines + 1] = numbers[1]
      and {
        csv.text(column),
        group.label,
        tostring(#numbers),
        figure(mean),
        margin and figure(mean - margin) .. " to " .. figure(mean + margin) or "",
        figure(least),
        figure(most),
        bars(statistics.histogram(numbers, scale, BINS)),
      }
  end
end

---@param groups wits.Group[]
---@return string[] values the commonest first
---@return table<wits.Group, table<string, integer>> counts
local function count_values(groups, column)
  local totals, counts = {}, {}
  for _, group in ipairs(groups) do
    counts[group] = {}
    for _, row in ipairs(group) do
      local cell = row[column] or ""
      totals[cell], counts[group][cell] = (totals[cell] or 0) + 1, (counts[group][cell] or 0) + 1
    end
  end
  local values = misuse.keys(totals)
  if #values == (totals["true"] and 1 or 0) + (totals["false"] and 1 or 0) then
    return { "true" }, counts
  end
  table.sort(
    values,
    function(a, b) return totals[a] > totals[b] or totals[a] == totals[b] and a < b end
  )
  return values, counts
end

local function percent(share) return ("%.1f%%"):format(100 * share) end

local function shortened(value)
  local cut = utf8.offset(value, LONGEST_VALUE + 1)
  return value == "" and "(none)"
    or cut and cut <= #value and value:sub(1, cut - 1) .. "…"
    or value
end

---@param lines string[][]
---@param groups wits.Group[]
local function add_shares(lines, groups, column)
  local values, counts = count_values(groups, column)
  for position = 1, math.min(#values, MOST_VALUES) do
    for _, group in ipairs(groups) do
      local hits = counts[group][values[position]] or 0
      local low, high = statistics.share(hits, #group)
      table.insert(lines, {
        csv.text(column),
        shortened(csv.text(values[position])),
        group.label,
        ("%d/%d"):format(hits, #group),
        percent(hits / #group),
        percent(low) .. " to " .. percent(high),
        ("█"):rep(math.ceil(BINS * hits / #group)),
      })
    end
  end
  local others = #values - MOST_VALUES
  if others > 0 then
    table.insert(lines, { csv.text(column), ("(%d more)"):format(others), "", "", "", "", "" })
  end
end

---Leaves out the first cells of a line where they repeat those above.
---@param lines string[][]
local function write_table(file, sides, lines, repeating)
  if not lines[2] then return end
  for number = #lines, 3, -1 do
    for column = 1, repeating do
      if lines[number][column] ~= lines[number - 1][column] then break end
      lines[number][column] = ""
    end
  end
  file:write "\n"
  terminal.table(file, sides, lines)
end

---@param file file*
---@param results wits.Results
return function(file, results)
  local groups = groups_of(results)
  if #groups > MOST_COMBINATIONS then
    return file:write(("%d combinations are too many to sum up: see --csv.\n"):format(#groups))
  end
  local means =
    { { "report", "params", "runs", "mean", "95% interval", "least", "most", "spread" } }
  local shares = { { "report", "value", "params", "runs", "share", "95% interval", "" } }
  for _, column in ipairs(misuse.keys(results.reported)) do
    local scale = scale_of(groups, column)
    if scale then
      add_means(means, groups, column, scale)
    else
      add_shares(shares, groups, column)
    end
  end
  write_table(file, "<<>>>>><", means, 1)
  write_table(file, "<<<>>><", shares, 2)
end
