INSERT INTO {table} AS t ({keys}, {columns}) SELECT * FROM {asked}
ON CONFLICT ({keys}) DO UPDATE SET {add_excluded}
