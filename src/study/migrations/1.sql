CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE repertoires (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    side TEXT NOT NULL,
    UNIQUE (name, side)
) STRICT;

-- The rows are short, so that thousands are filtered at once. All that is long has a table of its own.
CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- 'game', 'board', or 'chapter' of a repertoire.
    kind TEXT NOT NULL,
    repertoire INTEGER REFERENCES repertoires ON DELETE CASCADE,
    -- A hash by which a game is known when it is added again.
    identity BLOB UNIQUE,
    -- The date and the time, for sorting.
    moment TEXT NOT NULL,
    heading TEXT NOT NULL,
    side TEXT AS (heading ->> 'side') STORED,
    half_points INTEGER AS (heading ->> 'half_points') STORED,
    date TEXT AS (heading ->> 'date') STORED,
    speed TEXT AS (heading ->> 'speed') STORED,
    opening TEXT AS (heading ->> 'opening') STORED,
    -- Bratec's, in a game against it whose result says something of the user's strength.
    level INTEGER,
    -- Whether its review or its summary is still to be made.
    is_waiting INTEGER NOT NULL
) STRICT;
CREATE INDEX games_by_moment ON games (kind, moment);
CREATE INDEX waiting_games ON games (moment) WHERE is_waiting;
CREATE INDEX chapters ON games (repertoire) WHERE repertoire IS NOT NULL;

CREATE TABLE texts (game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE, pgn TEXT NOT NULL) STRICT;

-- The Polyglot key of each position of the main line, in eight bytes with the lowest first.
CREATE TABLE trails (game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE, keys BLOB NOT NULL) STRICT;

CREATE TABLE notes (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    -- The moves that lead there, as a JSON array.
    path TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (game, path)
) STRICT;

CREATE TABLE reviews (
    game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    -- Of the evidence.
    version INTEGER NOT NULL,
    effort TEXT NOT NULL,
    evidence TEXT NOT NULL
) STRICT;

CREATE TABLE summaries (
    game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    accuracy INTEGER,
    summary TEXT NOT NULL
) STRICT;

-- An exercise: an error in a game, or a position of a repertoire. Times are seconds since 1970.
CREATE TABLE cards (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The Polyglot key of its position.
    key INTEGER NOT NULL,
    game INTEGER REFERENCES games ON DELETE CASCADE,
    ply INTEGER,
    theme TEXT,
    repertoire INTEGER REFERENCES repertoires ON DELETE CASCADE,
    -- The rest is null until it is first answered.
    due INTEGER,
    first_answered INTEGER,
    last_answered INTEGER,
    stability REAL,
    difficulty REAL,
    UNIQUE (repertoire, key)
) STRICT;
CREATE UNIQUE INDEX errors_by_key ON cards (key) WHERE game IS NOT NULL;
CREATE INDEX cards_by_game ON cards (game);
CREATE INDEX cards_by_theme ON cards (theme, repertoire, game, due, last_answered);
CREATE INDEX cards_by_due ON cards (due) WHERE due IS NOT NULL;

CREATE TABLE answers (
    card INTEGER NOT NULL REFERENCES cards ON DELETE CASCADE,
    time INTEGER NOT NULL,
    is_right INTEGER NOT NULL
) STRICT;
CREATE INDEX answers_by_card ON answers (card);
