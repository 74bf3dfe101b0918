-- Sends the requests of a file in turn, and counts the responses that are not a success.
-- Arguments: the file, text that a success holds, where to start (0 to 1), milliseconds between requests.

local requests, proof, at, thread = {}, nil, 0, nil
failures, example = 0, ""

function setup(one)
  thread = one
end

function init(args)
  for text in io.open(args[1], "rb"):read("*a"):gmatch("[^%z]+") do
    requests[#requests + 1] = text
  end
  proof, at = args[2], math.floor(tonumber(args[3]) * #requests)
  local pause = tonumber(args[4])
  if pause > 0 then
    delay = function() return pause end
  end
end

function request()
  at = at % #requests + 1
  return requests[at]
end

function response(status, _, body)
  local function holds(text) return body:find(text, 1, true) end
  if status ~= 200 or not holds(proof) or holds('Error":true') or holds('error":{') then
    failures, example = failures + 1, status .. " " .. body:sub(1, 500)
  end
end

function done(summary, latency)
  local errors = summary.errors
  local lost = errors.connect + errors.read + errors.write + errors.timeout
  local failed = thread:get("failures") + lost
  print("FIGURES", summary.requests, summary.duration, latency:percentile(99), failed, thread:get("example"))
end
