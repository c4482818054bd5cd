-- +goose Up

CREATE INDEX records_of_adjustments ON till.records (shop, (data ->> 'sku'), seq) WHERE type = 'stock.adjusted';
