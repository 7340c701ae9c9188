-- Turns the rows that scripts/benchmark-verdicts has collected into its report.
CREATE TABLE rows (experiment, trial INTEGER, seconds REAL, peak_kb INTEGER, name, ratio REAL, low REAL, high REAL,
                   verdict, truth REAL);
.import --csv rows.csv rows

CREATE VIEW tables AS
SELECT experiment, trial, min(rowid) AS position, max(seconds) AS seconds, max(peak_kb) AS peak_kb,
       sum(verdict = 'unsure') AS unsure,
       sum(truth = 1 AND verdict IN ('faster', 'slower', 'different')) AS false_rows,
       sum(truth < 1 AND verdict = 'slower') AS found, sum(truth < 1) AS planted
FROM rows GROUP BY experiment, trial;

CREATE VIEW figures AS
SELECT experiment, 'error' AS figure, 100 * abs(ratio / truth - 1) AS value FROM rows WHERE ratio <> ''
UNION ALL SELECT experiment, 'width', 50 * (high - low) / ratio FROM rows WHERE low <> ''
UNION ALL SELECT experiment, 'seconds', seconds FROM tables;

CREATE TABLE ranks AS
SELECT experiment, figure, value, cume_dist() OVER (PARTITION BY experiment, figure ORDER BY value) AS rank FROM figures;

CREATE VIEW quantiles AS
SELECT experiment, figure, min(value) FILTER (WHERE rank >= 0.5) AS median, min(value) FILTER (WHERE rank >= 0.95) AS high
FROM ranks GROUP BY experiment, figure;

.mode markdown
SELECT t.experiment,
       count(*) AS tables,
       iif(sum(planted) < (SELECT count(*) FROM rows r WHERE r.experiment = t.experiment), sum(false_rows > 0), '') AS "with a false alarm",
       iif(sum(planted), sum(found), '') AS found,
       iif(sum(planted), printf('%.2f', (SELECT avg(100 / truth - 100) FROM rows r WHERE r.experiment = t.experiment AND truth < 1)), '') AS "true %",
       printf('%.1f / %d', avg(unsure), max(unsure)) AS "unsure rows: mean / most",
       (SELECT printf('%.2f / %.2f', median, high) FROM quantiles q WHERE q.experiment = t.experiment AND figure = 'error') AS "error %: median / 95th",
       (SELECT printf('%.2f', median) FROM quantiles q WHERE q.experiment = t.experiment AND figure = 'width') AS "half-width %",
       (SELECT iif(count(*), printf('%.1f', 100.0 * avg(low <= truth AND truth <= high)), '') FROM rows r WHERE r.experiment = t.experiment AND low <> '') AS "coverage %",
       (SELECT printf('%.2f / %.2f', median, high) FROM quantiles q WHERE q.experiment = t.experiment AND figure = 'seconds') AS "seconds: median / 95th",
       iif(max(peak_kb), max(peak_kb) / 1000, '') AS "peak MB"
FROM tables t GROUP BY t.experiment ORDER BY min(position);
