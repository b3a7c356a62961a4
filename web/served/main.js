// The page that `bratec study` serves.

import { retryScreen } from "../game/exercise.js";
import { settle } from "../notice.js";
import { keepElsewhere } from "../preferences.js";
import { startShell } from "../shell.js";
import { watchActivity } from "./activity.js";
import { analysisScreen } from "./analysis.js";
import { ask } from "./api.js";
import { gamesScreen, reportScreen } from "./games.js";
import { playScreen } from "./lobby.js";
import { openingsScreen } from "./openings.js";
import { exerciseScreen, judgeFrom, trainScreen } from "./train.js";

watchActivity();
keepElsewhere(await ask("preferences", null).catch(() => ({})), (all) => settle(ask("prefer", all)));
startShell(
  { games: "Games", board: "Board", train: "Train", play: "Play", openings: "Openings" },
  {
    games: { tab: "games", open: gamesScreen },
    report: { tab: "games", open: reportScreen },
    board: { tab: "board", open: analysisScreen },
    retry: {
      tab: "board",
      async open(place, signal) {
        const { game } = await ask("game", { id: Number(place.game), fen: null }, signal);
        return retryScreen(game, place, signal, judgeFrom);
      },
    },
    train: { tab: "train", open: trainScreen },
    exercise: { tab: "train", open: exerciseScreen },
    play: { tab: "play", open: playScreen },
    openings: { tab: "openings", open: openingsScreen },
  },
);
