-- The operations on the shared state, each one atomic. ARGV holds an operation's name, then its arguments.
-- The constants in capitals come from the Python side.
--
--   matchai:calls:ADDRESS  hash        the ring of cells that counters.py describes, as "count time"
--   matchai:callers        sorted set  addresses by their last call, so that their number can be capped
--   matchai:session:ID     hash        owner, expires, holder, the last broadcast copied, the last event
--   matchai:events:ID      hash        "data:N" and "stream:N" for each event kept
--   matchai:sessions       sorted set  ids by expiry
--   matchai:held:HOLDER    sorted set  a holder's ids by expiry
--   matchai:holders        sorted set  holders by number of sessions, those without a key above the others
--   matchai:broadcast      hash        number, data

local call = redis.call
local KEYLESS = 1e9
local operations = {}

function operations.count_call(address, limit, now)
    local key, total, current = 'matchai:calls:' .. address, 0, 0
    local cell = tostring(math.floor(now / CELL_SECONDS) % CELLS)
    local ring = call('HGETALL', key)
    for i = 1, #ring, 2 do
        local count, latest = string.match(ring[i + 1], '(%S+) (%S+)')
        if math.abs(now - latest) < WINDOW_SECONDS then
            total = total + count
            if ring[i] == cell then current = count end
        end
    end
    if total >= tonumber(limit) then return 0 end
    call('HSET', key, cell, (current + 1) .. ' ' .. now)
    call('EXPIRE', key, WINDOW_SECONDS + 1)
    if call('ZADD', 'matchai:callers', now, address) == 1 then
        call('ZREMRANGEBYSCORE', 'matchai:callers', '-inf', now - WINDOW_SECONDS)
        if call('ZCARD', 'matchai:callers') > ADDRESSES_KEPT then
            call('DEL', 'matchai:calls:' .. call('ZPOPMIN', 'matchai:callers')[1])
        end
    end
    call('EXPIRE', 'matchai:callers', WINDOW_SECONDS + 1)
    return 1
end

local function set_expiry(id, holder, expires)
    call('HSET', 'matchai:session:' .. id, 'expires', expires)
    call('ZADD', 'matchai:sessions', expires, id)
    call('ZADD', 'matchai:held:' .. holder, expires, id)
end

local function rank(holder, owner)
    local held = call('ZCARD', 'matchai:held:' .. holder)
    if held == 0 then
        call('ZREM', 'matchai:holders', holder)
    else
        call('ZADD', 'matchai:holders', held + (owner == '' and KEYLESS or 0), holder)
    end
end

local function lapsed(now, most)
    return call('ZRANGEBYSCORE', 'matchai:sessions', '-inf', now, 'LIMIT', 0, most)
end

function operations.close_session(id)
    local holder, owner = unpack(call('HMGET', 'matchai:session:' .. id, 'holder', 'owner'))
    call('DEL', 'matchai:session:' .. id, 'matchai:events:' .. id)
    call('ZREM', 'matchai:sessions', id)
    if holder then
        call('ZREM', 'matchai:held:' .. holder, id)
        rank(holder, owner)
    end
end

-- Returns the session displaced, nothing when there was room, or 0 when none can be made.
function operations.open_session(id, owner, expires, holder, cap, now)
    local displaced
    if call('ZCARD', 'matchai:sessions') >= tonumber(cap) then
        displaced = lapsed(now, 1)[1]
        if not displaced then
            local largest, score = unpack(call('ZREVRANGE', 'matchai:holders', 0, 0, 'WITHSCORES'))
            if owner == '' and tonumber(score) < KEYLESS then return 0 end
            displaced = call('ZRANGE', 'matchai:held:' .. largest, 0, 0)[1]
        end
        operations.close_session(displaced)
    end
    local broadcast = call('HGET', 'matchai:broadcast', 'number') or 0
    call('HSET', 'matchai:session:' .. id, 'owner', owner, 'holder', holder, 'broadcast', broadcast)
    set_expiry(id, holder, expires)
    rank(holder, owner)
    return displaced
end

function operations.renew_sessions(expires, ids)
    local missing = {}
    for _, id in ipairs(cjson.decode(ids)) do
        local holder, before = unpack(call('HMGET', 'matchai:session:' .. id, 'holder', 'expires'))
        if not holder then
            table.insert(missing, id)
        elseif tonumber(before) < tonumber(expires) then
            set_expiry(id, holder, expires)
        end
    end
    return missing
end

function operations.close_lapsed(now)
    local ids = lapsed(now, SWEEP_SIZE)
    for _, id in ipairs(ids) do operations.close_session(id) end
    return ids
end

function operations.append_event(id, data)
    if call('EXISTS', 'matchai:session:' .. id) == 0 then return end
    local number = call('HINCRBY', 'matchai:session:' .. id, 'events', 1)
    local dropped = number - EVENTS_KEPT
    call('HSET', 'matchai:events:' .. id, 'data:' .. number, data)
    call('HDEL', 'matchai:events:' .. id, 'data:' .. dropped, 'stream:' .. dropped)
end

function operations.broadcast(data)
    call('HINCRBY', 'matchai:broadcast', 'number', 1)
    call('HSET', 'matchai:broadcast', 'data', data)
end

function operations.claim_events(id, stream, after)
    local session, events, claimed = 'matchai:session:' .. id, 'matchai:events:' .. id, {}
    local copied = call('HGET', session, 'broadcast')
    local broadcast, message = unpack(call('HMGET', 'matchai:broadcast', 'number', 'data'))
    if copied and broadcast and copied ~= broadcast then
        call('HSET', session, 'broadcast', broadcast)
        operations.append_event(id, message)
    end
    local last = tonumber(call('HGET', session, 'events') or 0)
    for number = math.max(tonumber(after), last - EVENTS_KEPT) + 1, last do
        call('HSETNX', events, 'stream:' .. number, stream)
        local claimant, data = unpack(call('HMGET', events, 'stream:' .. number, 'data:' .. number))
        if claimant == stream then table.insert(claimed, {number, data}) end
    end
    return claimed
end

-- Unlike PING, it fails for a user who may not run scripts.
function operations.ping() end

return operations[ARGV[1]](unpack(ARGV, 2))
