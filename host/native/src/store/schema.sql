CREATE TABLE store (
    scope TEXT NOT NULL,    -- a match's name, or * for a table that matches share
    module TEXT NOT NULL,   -- a plugin's name, or game
    key TEXT NOT NULL CHECK (length(CAST(key AS BLOB)) BETWEEN 1 AND 256),
    value TEXT NOT NULL CHECK (length(CAST(value AS BLOB)) <= 65536),   -- JSON
    PRIMARY KEY (scope, module, key)
) WITHOUT ROWID;

CREATE TABLE changes (
    -- The rows that were written last, by anyone. Running servers follow this.
    id INTEGER PRIMARY KEY,
    scope TEXT NOT NULL,
    module TEXT NOT NULL,
    key TEXT NOT NULL
);

CREATE TRIGGER note_insert AFTER INSERT ON store BEGIN
    INSERT INTO changes VALUES (NULL, new.scope, new.module, new.key);
END;

CREATE TRIGGER note_update AFTER UPDATE ON store BEGIN
    INSERT INTO changes SELECT NULL, old.scope, old.module, old.key UNION SELECT NULL, new.scope, new.module, new.key;
END;

CREATE TRIGGER note_delete AFTER DELETE ON store BEGIN
    INSERT INTO changes VALUES (NULL, old.scope, old.module, old.key);
END;

CREATE TRIGGER forget_old_changes AFTER INSERT ON changes BEGIN
    DELETE FROM changes WHERE id <= new.id - 4096;
END;
