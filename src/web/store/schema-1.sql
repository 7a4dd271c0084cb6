-- The first schema. It is a promised format: change it only by adding a migration.

CREATE TABLE host (
    token TEXT NOT NULL
) STRICT;

CREATE TABLE tables (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The changes that everyone has been told of.
    version INTEGER NOT NULL,
    is_face_up INTEGER NOT NULL,
    pace_ms INTEGER NOT NULL,
    -- These four are for the host's list, so that it need load no game.
    title TEXT NOT NULL,
    players TEXT NOT NULL,
    is_over INTEGER NOT NULL,
    changed_at INTEGER NOT NULL
) STRICT;

CREATE TABLE links (
    token TEXT PRIMARY KEY,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    door TEXT NOT NULL CHECK (door IN ('join', 'watch', 'seat')),
    -- The rest is only for a seat, which is counted from 0.
    seat INTEGER,
    is_taken INTEGER NOT NULL DEFAULT 0,
    -- The ticket of the form that took the seat.
    ticket TEXT,
    -- The changes that only this seat has been told of.
    unheard INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX links_by_table ON links (table_id);

-- A game, as `Table::save_changes` gives it.
CREATE TABLE save_parts (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    number INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (table_id, number)
) STRICT;

CREATE TABLE talk (
    id INTEGER PRIMARY KEY,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    speaker INTEGER NOT NULL,
    speaker_name TEXT NOT NULL,
    -- With no listener, it is for everyone.
    listener INTEGER,
    listener_name TEXT,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX talk_by_table ON talk (table_id);

-- The games that a table has put aside, each as a whole save.
CREATE TABLE earlier_games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    description TEXT NOT NULL,
    is_over INTEGER NOT NULL,
    save TEXT NOT NULL
) STRICT;
CREATE INDEX earlier_games_by_table ON earlier_games (table_id);
