-- Estimates with 95% confidence intervals.
local statistics = {}

local Z = 1.959964
local FIRST_T = { 12.7062, 4.3027, 3.1824, 2.7764 }

---Student's t at 97.5%; past the table, by its Cornish-Fisher series.
---@param freedom integer
local function t_quantile(freedom)
  local x = 1 / freedom
  return FIRST_T[freedom] or Z + x * (2.372272 + x * (2.822499 + x * (2.555850 + x * 1.589534)))
end

---@param numbers number[]
---@return number mean
---@return number? margin on each side of it; none for one number
function statistics.mean(numbers)
  local mean, squares = 0.0, 0.0
  for count, number in ipairs(numbers) do
    local distance = number - mean
    mean = mean + distance / count
    squares = squares + distance * (number - mean)
  end
  local count = #numbers
  return mean, count > 1 and t_quantile(count - 1) * math.sqrt(squares / (count - 1) / count) or nil
end

---Wilson's interval, which stays honest at none and at all.
---@param hits integer
---@param count integer
---@return number low, number high
function statistics.share(hits, count)
  local centre = (hits + Z ^ 2 / 2) / (count + Z ^ 2)
  local margin = Z * math.sqrt(hits * (count - hits) / count + Z ^ 2 / 4) / (count + Z ^ 2)
  return math.max(centre - margin, 0), math.min(centre + margin, 1)
end

---@param numbers number[]
---@return number least, number most
function statistics.extremes(numbers)
  local least, most = math.huge, -math.huge
  for _, number in ipairs(numbers) do
    least, most = math.min(least, number), math.max(most, number)
  end
  return least, most
end

---Counts in bins of equal width. Whole numbers get bins of a whole width, lest some bins span more.
---@param numbers number[]
---@param scale { least: number, most: number, whole: boolean }
---@param most_bins integer
---@return integer[]
function statistics.histogram(numbers, scale, most_bins)
  local span = scale.most + 0.0 - scale.least
  local width = scale.whole and math.ceil((span + 1) / most_bins) or span / most_bins
  local function bin(number)
    local place = (number + 0.0 - scale.least) / width
    return place >= 1 and math.floor(math.min(place, most_bins - 1)) + 1 or 1
  end
  local counts = {}
  for position = 1, bin(scale.most) do
    counts[position] = 0
  end
  for _, number in ipairs(numbers) do
    counts[bin(number)] = counts[bin(number)] + 1
  end
  return counts
end

return statistics
