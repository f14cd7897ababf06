-- The precision of majority vote on `follower` under leave-one-out.
WITH homes AS (SELECT user, area::INT AS area FROM read_csv($labels, delim = chr(9), comment = '#')),
follows AS (SELECT * FROM read_csv($edges, delim = chr(9), comment = '#')),
sizes AS (SELECT area, count(*) AS size FROM homes GROUP BY area),
votes AS (SELECT target, area, count(*) AS votes FROM follows JOIN homes ON source = user GROUP BY ALL),
winners AS (
    SELECT any_value(homes.area) AS truth,
        arg_max(votes.area, (votes * 10000000 + size - (votes.area = homes.area)::INT) * 100000 - votes.area) AS area
    FROM votes JOIN sizes USING (area) JOIN homes ON target = user GROUP BY target)
SELECT avg((area = truth)::INT) FROM winners
