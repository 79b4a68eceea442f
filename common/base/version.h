#pragma once

#define PRODUCT_NAME "mipskit"
#define PRODUCT_VERSION "1.0.0"
