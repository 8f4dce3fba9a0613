"""What has reached an agent since it last looked, kept by its policies."""

from gladiator_engine.malmo.script.values import (
    RewardsPolicy,
    TimestampedReward,
    TimestampedString,
    TimestampedVideoFrame,
    WorldState,
)


class Inbox:
    def __init__(self) -> None:
        self.begun = self.running = False
        self.abandoned = False  # its AgentHost is no more
        self.keeps_observations = self.keeps_frames = False
        self.rewards_policy = RewardsPolicy.SUM_REWARDS
        self.empty()

    def empty(self) -> None:
        self.observation_count = self.reward_count = self.frame_count = 0
        self.observations: list[TimestampedString] = []
        self.rewards: list[TimestampedReward] = []
        self.frames: list[TimestampedVideoFrame] = []
        self.messages: list[TimestampedString] = []
        self.errors: list[TimestampedString] = []

    def state(self) -> WorldState:
        return WorldState(
            self.begun,
            self.running,
            self.observation_count,
            self.reward_count,
            self.frame_count,
            self.observations[:],
            self.rewards[:],
            self.frames[:],
            self.messages[:],
            self.errors[:],
        )

    def add_observation(self, observation: TimestampedString) -> None:
        self.observation_count += 1
        if not self.keeps_observations:
            self.observations.clear()
        self.observations.append(observation)

    def add_reward(self, now: int, values: dict[int, float]) -> None:
        self.reward_count += 1
        if self.rewards and self.rewards_policy != RewardsPolicy.KEEP_ALL_REWARDS:
            if self.rewards_policy == RewardsPolicy.SUM_REWARDS:
                before = self.rewards[-1].values
                values = before | {key: before.get(key, 0.0) + value for key, value in values.items()}
            self.rewards.clear()
        self.rewards.append(TimestampedReward(now, values))

    def add_frame(self, frame: TimestampedVideoFrame) -> None:
        self.frame_count += 1
        if not self.keeps_frames:
            self.frames.clear()
        self.frames.append(frame)
