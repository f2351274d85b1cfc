// SPDX-License-Identifier: GPL-3.0-or-later
// With 0 it is correct, though it looks much like the mistakes that other numbers choose.
#include <algorithm>
#include <cassert>
#include <deque>
#include <fstream>
#include <list>
#include <map>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

static double table[8];
#pragma hls node(table)

static double weight(int index) {
    static const std::vector<double> weights(4, 0.5);
    return weights[index];
}

static double draw() {
    static std::minstd_rand engine(7);
    return static_cast<double>(engine());
}

struct loader {
    int count = 0;
    std::string name;

    void load() {
#pragma hls single(table) // stops 5: data that 'this' leads to
        count = 8;
    }

    template <typename Item> void share(std::vector<Item> &items) {
#pragma hls single(table) copyprivate(items, name, count)
        {
            items.assign(3, Item(40, 'x'));
            name = items[0];
            count = 3;
        }
    }
};

static double err(int mistake) {
    std::vector<int> index(2);
    std::mt19937 engine(1);
    std::uniform_real_distribution<double> uniform;
    std::ifstream file("numbers");
    loader source;
    int count = 0;
    auto increment = [&] { count++; };
    switch (mistake) {
    case 1:
#pragma hls single(table) // stops 1: variable 'index'
        index.push_back(1);
        return static_cast<double>(index.size());
    case 2:
#pragma hls single(table) // stops 2: variable 'engine'
        table[0] = uniform(engine);
        return uniform(engine);
    case 3:
#pragma hls single(table) // stops 3: variable 'file'
        file >> table[0];
        return file.get();
    case 4:
#pragma hls single(table) // stops 4: data that 'index' leads to
        index[1] = 5;
        return index[1];
    case 5:
        source.load();
        return source.count;
    case 6:
#pragma hls single(table) // stops 6: variable 'count'
        increment();
        return count;
    case 7:
#pragma hls single(table) // stops 7: variable 'engine'
        std::generate(table, table + 8, draw);
        return draw();
    default:
        try {
#pragma hls single(table) // stops 8: by an exception
            table[0] = index.at(2);
        } catch (const std::exception &) {
        }
        return table[0];
    }
}

static double err_in_element(int mistake) {
    std::map<int, double> masses = {{1, 1}, {2, 2}, {3, 3}};
    std::unordered_map<int, std::vector<int>> rows = {{1, {1, 2}}, {2, {3}}};
    std::list<int> steps = {1, 2, 3};
    std::deque<int> queue(1000);
    std::vector<int> large(25000);
    switch (mistake) {
    case 10:
#pragma hls single(table) // stops 10: data that 'masses' leads to
        masses[3] = 5;
        return masses.at(3);
    case 11:
#pragma hls single(table) // stops 11: data that 'masses' leads to
        for (auto &[kind, mass] : masses)
            mass *= kind;
        return masses.find(3)->second;
    case 12:
#pragma hls single(table) // stops 12: data that 'rows' leads to
        rows.find(1)->second[1] = 5;
        return rows[1][1];
    case 13:
#pragma hls single(table) // stops 13: data that 'steps' leads to
        steps.back() = 5;
        return *std::max_element(steps.begin(), steps.end());
    case 14:
#pragma hls single(table) // stops 14: data that 'queue' leads to
        queue[500] = 5;
        return queue[500];
    case 16:
#pragma hls single(table) // stops 16: data that 'masses' leads to
        masses.insert_or_assign(2, 5);
        return masses[2];
    case 17:
#pragma hls single(table) // stops 17: data that 'steps' leads to
        std::fill(steps.begin(), steps.end(), 5);
        return steps.front();
    default:
#pragma hls single(table) // stops 15: data that 'large' leads to
        large[24000] = 5;
        return large[24000];
    }
}

static void use_elements() {
    std::map<int, double> kept = {{1, 1}, {2, 2}}, rewritten = kept, counted = kept;
#pragma hls single(table)
    {
        kept[2] = 2;
        table[2] = rewritten[1] = counted[1] = kept[1] + 4;
    }
    rewritten[1] = 6;
    assert(kept[2] == 2 && rewritten[1] == 6 && counted.size() == 2);
#pragma hls single(table) copyprivate(kept)
    kept[2] = 7;
    assert(kept[2] == 7);
}

static void be_right() {
    std::vector<double> scratch;
    std::mt19937 engine(1);
    std::ifstream file("numbers");
    std::string line;
#pragma hls single(table)
    {
        while (std::getline(file, line))
            scratch.push_back(static_cast<double>(engine()));
        table[0] = scratch[0] * weight(0);
        try {
#pragma hls single(table)
            table[1] = scratch.at(9);
        } catch (const std::exception &) {
        }
    }
    file.clear();
    file.seekg(0);
    engine.seed(1);
    assert(file.get() == '1' && static_cast<double>(engine()) * weight(0) == table[0]);

    loader source;
    std::vector<std::string> names = {"old"};
    source.share(names);
    names[2] += "y";
    source.name[0] = 'z';
#pragma hls barrier(table)
    assert(source.count == 3 && names.size() == 3 && names[2] == std::string(40, 'x') + "y");
}

int main(int, char **argv) {
    if (int mistake = std::stoi(argv[1]))
        return (mistake < 10 ? err(mistake) : err_in_element(mistake)) < 0;
    use_elements();
    be_right();
}
