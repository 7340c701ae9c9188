/* The plain buffers that a case is timed on. The sides share one wherever its type, count and contents match,
 * so that where memory happens to lie favours neither. */
#pragma once

#include "check/subject.h"

typedef struct Stock Stock;

/* `same_suite`: the sides' fills are known to be equal. */
Stock *stock_new(Device *device, gboolean same_suite);
void stock_free(Stock *stock);

/* What one side takes from the stock. The memories belong to the stock, the arrays to the caller. */
typedef struct {
    Memory **buffers;  /* by position */
    Memory **pristine; /* by position: the contents to restore before a sample; NULL where there is no need */
    Memory **writes;   /* by step: the contents of a write() */
} Supplies;

gboolean stock_supply(Stock *stock, const Subject *subject, Supplies *supplies, GError **error);
void supplies_clear(Supplies *supplies);
