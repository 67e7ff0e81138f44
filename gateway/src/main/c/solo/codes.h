/* Error classes and codes, and their texts. */
#pragma once

extern int solo_last_code;
