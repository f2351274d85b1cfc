-- SPDX-License-Identifier: GPL-3.0-or-later
-- A small run in the format of HLS 0.1.0. Never edit it: add a file for each new format.
PRAGMA application_id = 0x484c5350;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE run (command TEXT NOT NULL, started TEXT NOT NULL, seconds REAL NOT NULL, status
INTEGER NOT NULL, partial INTEGER NOT NULL, ranks INTEGER NOT NULL, hls_version TEXT NOT NULL);
INSERT INTO run VALUES('hlsrun -n 2 ./app','2026-12-26T08:54:08Z',0.175,0,0,2,'0.1.0');
CREATE TABLE measurements (name TEXT PRIMARY KEY, method TEXT NOT NULL CHECK (method IN ('counted',
'sampled', 'simulated', 'estimated')), detail TEXT NOT NULL);
INSERT INTO measurements VALUES('share','sampled','last contents were compared whole, and earlier ones at some collectives');
INSERT INTO measurements VALUES('cache','simulated','all sets, over the whole run');
CREATE TABLE notes (text TEXT PRIMARY KEY);
CREATE TABLE nodes (first_rank INTEGER PRIMARY KEY, ranks INTEGER NOT NULL, host TEXT NOT NULL,
complete INTEGER NOT NULL);
INSERT INTO nodes VALUES(0,2,'node1',1);
CREATE TABLE frames (stack INTEGER NOT NULL, depth INTEGER NOT NULL, function TEXT, file TEXT, line
INTEGER, module TEXT NOT NULL, offset INTEGER NOT NULL, PRIMARY KEY (stack, depth)) WITHOUT ROWID;
INSERT INTO frames VALUES(2,0,'main','/src/app.c',9,'/src/app',4569);
INSERT INTO frames VALUES(4,0,'main','/src/app.c',11,'/src/app',4741);
INSERT INTO frames VALUES(5,0,'main','/src/app.c',13,'/src/app',4852);
CREATE TABLE objects (id INTEGER PRIMARY KEY, kind TEXT NOT NULL CHECK (kind IN ('global', 'heap',
'stack', 'other')), name TEXT NOT NULL, placement TEXT, file TEXT, line INTEGER, stack INTEGER,
size INTEGER NOT NULL, blocks INTEGER NOT NULL, copies INTEGER NOT NULL, shared INTEGER NOT NULL);
INSERT INTO objects VALUES(1,'global','half','half','/src/app.c',4,NULL,131072,1,2,0);
INSERT INTO objects VALUES(2,'heap','app.c:9','app.c:9','/src/app.c',9,2,98304,1,2,0);
INSERT INTO objects VALUES(3,'global','table','table','/src/app.c',4,NULL,8,1,2,0);
CREATE TABLE misses (object INTEGER PRIMARY KEY REFERENCES objects, loads INTEGER NOT NULL, stores
INTEGER NOT NULL, streamed INTEGER NOT NULL DEFAULT 0);
INSERT INTO misses VALUES(1,0,4096,4096);
INSERT INTO misses VALUES(2,0,3074,3072);
INSERT INTO misses VALUES(3,0,2,0);
CREATE TABLE slices (object INTEGER NOT NULL REFERENCES objects, start INTEGER NOT NULL, stop
INTEGER NOT NULL, loads INTEGER NOT NULL, stores INTEGER NOT NULL, PRIMARY KEY (object, start))
WITHOUT ROWID;
INSERT INTO slices VALUES(1,0,65536,0,4000);
INSERT INTO slices VALUES(1,65536,131072,0,96);
CREATE TABLE caches (node INTEGER NOT NULL REFERENCES nodes, level INTEGER NOT NULL, size INTEGER
NOT NULL, ways INTEGER NOT NULL, ranks INTEGER NOT NULL, PRIMARY KEY (node, level));
INSERT INTO caches VALUES(0,1,32768,8,1);
INSERT INTO caches VALUES(0,2,65536,16,2);
CREATE TABLE phases (id INTEGER PRIMARY KEY, collective INTEGER, call TEXT NOT NULL, stack INTEGER);
INSERT INTO phases VALUES(1,1,'MPI_Barrier',4);
INSERT INTO phases VALUES(2,NULL,'MPI_Finalize',5);
CREATE TABLE sharing (object INTEGER PRIMARY KEY REFERENCES objects, verdict TEXT NOT NULL CHECK
(verdict IN ('common', 'converges', 'parts')), since INTEGER NOT NULL REFERENCES phases, bytes
INTEGER NOT NULL, saved INTEGER NOT NULL, variable INTEGER REFERENCES objects, "pragma" TEXT,
single TEXT);
INSERT INTO sharing VALUES(1,'parts',2,65536,65536,NULL,NULL,NULL);
INSERT INTO sharing VALUES(2,'common',1,98304,98304,3,'#pragma hls node(table)','#pragma hls single(table)');
CREATE TABLE changes (object INTEGER NOT NULL REFERENCES sharing, phase INTEGER NOT NULL REFERENCES
phases, PRIMARY KEY (object, phase)) WITHOUT ROWID;
INSERT INTO changes VALUES(2,1);
CREATE TABLE equal_parts (object INTEGER NOT NULL REFERENCES sharing, start INTEGER NOT NULL, stop
INTEGER NOT NULL, PRIMARY KEY (object, start)) WITHOUT ROWID;
INSERT INTO equal_parts VALUES(1,0,65536);
COMMIT;
